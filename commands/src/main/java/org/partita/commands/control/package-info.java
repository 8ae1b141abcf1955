/** The commands that act on a list of jobs, such as qdel, qhold and qsig. */
@NullMarked
package org.partita.commands.control;

import org.jspecify.annotations.NullMarked;
