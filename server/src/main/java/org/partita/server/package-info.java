/** The server process: its start, and the chores that it does by the clock. */
@NullMarked
package org.partita.server;

import org.jspecify.annotations.NullMarked;
