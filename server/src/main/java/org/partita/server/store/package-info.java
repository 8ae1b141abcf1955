/** The server's tables in PostgreSQL. */
@NullMarked
package org.partita.server.store;

import org.jspecify.annotations.NullMarked;
