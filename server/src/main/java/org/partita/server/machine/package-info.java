/** The state machine: commands that decide changes, with no I/O and no clock of their own. */
@NullMarked
package org.partita.server.machine;

import org.jspecify.annotations.NullMarked;
