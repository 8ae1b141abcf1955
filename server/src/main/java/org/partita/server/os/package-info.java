/** Files, processes and accounts of this host. */
@NullMarked
package org.partita.server.os;

import org.jspecify.annotations.NullMarked;
