/** The one JSON form of Partita's records, on the wire and in the database. */
@NullMarked
package org.partita.core.json;

import org.jspecify.annotations.NullMarked;
