/** The commands that start, show and stop a cluster on this machine. */
@NullMarked
package org.partita.server.local;

import org.jspecify.annotations.NullMarked;
