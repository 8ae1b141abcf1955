/**
 * Decides when a scheduler runs a pass and what it sends to the server. This package uses no sockets, threads or files.
 */
@NullMarked
package org.partita.sched.daemon;

import org.jspecify.annotations.NullMarked;
