/** pbs_rsub, pbs_ralter, pbs_rstat and pbs_rdel. */
@NullMarked
package org.partita.commands.reservation;

import org.jspecify.annotations.NullMarked;
