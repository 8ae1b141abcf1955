package org.partita.core.job;

/**
 * A child's place in its tree.
 *
 * @param root the number of the job at the top
 * @param depth 1 for a child of that job
 * @param run the run of its parent that submitted it, and that would do so again; 0 if it came from outside the tree
 * @param underWay whether the tree had started when it joined
 */
public record Lineage(long parent, long root, int depth, int run, boolean underWay) {}
