/** The pbs_sched process: its threads, link, files and signals. */
@NullMarked
package org.partita.sched.process;

import org.jspecify.annotations.NullMarked;
