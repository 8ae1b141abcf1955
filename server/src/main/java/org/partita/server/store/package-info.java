/** Commits changes to PostgreSQL, with the rows that features add, and loads the live state. */
@NullMarked
package org.partita.server.store;

import org.jspecify.annotations.NullMarked;
