/** The server process: its start-up and its periodic tasks. */
@NullMarked
package org.partita.server;

import org.jspecify.annotations.NullMarked;
