/** Starts the runs that schedulers propose, and keeps the runs on moms in step with the committed state. */
@NullMarked
package org.partita.server.job.run;

import org.jspecify.annotations.NullMarked;
