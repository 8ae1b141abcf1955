/** A scheduler's copy of its part of the cluster, with the indexes that a pass reads. */
@NullMarked
package org.partita.sched.view;

import org.jspecify.annotations.NullMarked;
