package org.partita.sched.timeline;

/**
 * The resources that one job or reservation holds, and when.
 *
 * @param endIsKnown false if the end is only assumed, because the job has no walltime
 */
public record TimelineSpan(long job, TimeWindow window, boolean endIsKnown, ResourceClaims claims) {}
