/** The commands' end of streams: pbsdsh, pbs_tmrsh, qpeek, and the terminal of qsub -I. */
@NullMarked
package org.partita.commands.stream;

import org.jspecify.annotations.NullMarked;
