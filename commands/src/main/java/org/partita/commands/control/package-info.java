/** The commands that act on a list of jobs: qdel, qhold and qrls. */
@NullMarked
package org.partita.commands.control;

import org.jspecify.annotations.NullMarked;
