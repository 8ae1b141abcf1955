/** Runs or connects to the cluster's PostgreSQL, and migrates its schema. */
@NullMarked
package org.partita.server.store.postgres;

import org.jspecify.annotations.NullMarked;
