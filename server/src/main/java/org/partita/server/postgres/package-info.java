/** The PostgreSQL that holds a cluster's state: its own, or one named by a URL. */
@NullMarked
package org.partita.server.postgres;

import org.jspecify.annotations.NullMarked;
