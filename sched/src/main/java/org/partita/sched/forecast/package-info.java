/** Answers "why does this job wait, and until when?" by planning with the same code as a pass. */
@NullMarked
package org.partita.sched.forecast;

import org.jspecify.annotations.NullMarked;
