/** Commits changes to PostgreSQL and loads the live state. */
@NullMarked
package org.partita.server.store;

import org.jspecify.annotations.NullMarked;
