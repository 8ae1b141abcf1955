/** A scheduler's settings in the form that the planner uses. */
@NullMarked
package org.partita.sched.policy;

import org.jspecify.annotations.NullMarked;
