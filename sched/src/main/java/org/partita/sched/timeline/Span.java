package org.partita.sched.timeline;

/**
 * What one job holds, and when.
 *
 * @param endIsKnown false if the end only stands in for a missing walltime
 */
public record Span(long job, Window window, boolean endIsKnown, Claims claims) {}
