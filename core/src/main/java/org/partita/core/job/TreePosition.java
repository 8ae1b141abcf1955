package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;

/**
 * A child job's position in its job tree.
 *
 * @param root the number of the job at the root
 * @param depth 1 for a child of the root
 * @param run the run of its parent that submitted it, and that would submit it again if it were rerun; 0 if it was
 *     submitted from outside the tree
 */
// Records stored by version 0.1.0 have this field.
@JsonIgnoreProperties("under_way")
public record TreePosition(long parent, long root, int depth, int run) {}
