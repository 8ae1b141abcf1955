/** Keeps this host's schedulers running. */
@NullMarked
package org.partita.server.supervisor;

import org.jspecify.annotations.NullMarked;
