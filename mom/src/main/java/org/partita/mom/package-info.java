/** The pbs_mom daemon: its command line, and the wiring of its parts. */
@NullMarked
package org.partita.mom;

import org.jspecify.annotations.NullMarked;
