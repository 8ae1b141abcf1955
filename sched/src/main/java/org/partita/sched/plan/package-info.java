/** One pass: which jobs start now, which are top jobs, and why the rest wait. */
@NullMarked
package org.partita.sched.plan;

import org.jspecify.annotations.NullMarked;
