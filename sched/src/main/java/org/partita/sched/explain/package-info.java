/** Why a job does not fit, now or ever. */
@NullMarked
package org.partita.sched.explain;

import org.jspecify.annotations.NullMarked;
