/** The entry point of pbs_sched. */
@NullMarked
package org.partita.sched;

import org.jspecify.annotations.NullMarked;
