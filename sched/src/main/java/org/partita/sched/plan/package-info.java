/**
 * One pass: which jobs start now, which are top jobs, and why the rest wait. Begin at
 * {@link org.partita.sched.plan.SchedulingPass}.
 */
@NullMarked
package org.partita.sched.plan;

import org.jspecify.annotations.NullMarked;
