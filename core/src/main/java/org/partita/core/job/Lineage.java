package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;

/**
 * A child's place in its tree.
 *
 * @param root the number of the job at the top
 * @param depth 1 for a child of that job
 * @param run the run of its parent that submitted it, and that would do so again; 0 if it came from outside the tree
 */
// Records of 0.1.0 have this field.
@JsonIgnoreProperties("under_way")
public record Lineage(long parent, long root, int depth, int run) {}
