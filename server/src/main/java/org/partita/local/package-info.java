/** The commands that set up, start and stop a cluster on this host. They are no part of the server process. */
@NullMarked
package org.partita.local;

import org.jspecify.annotations.NullMarked;
