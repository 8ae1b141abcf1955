/** Runs jobs through the planner in simulated time. */
@NullMarked
package org.partita.sched.simulate;

import org.jspecify.annotations.NullMarked;
