/** Where and when a job's chunks fit. */
@NullMarked
package org.partita.sched.place;

import org.jspecify.annotations.NullMarked;
