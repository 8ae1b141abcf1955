/** A cluster's database and configuration as one file, and the way back. */
@NullMarked
package org.partita.server.backup;

import org.jspecify.annotations.NullMarked;
