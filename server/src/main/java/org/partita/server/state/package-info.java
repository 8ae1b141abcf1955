/** The state machine: commands, transactions and their changes. It does no I/O. */
@NullMarked
package org.partita.server.state;

import org.jspecify.annotations.NullMarked;
