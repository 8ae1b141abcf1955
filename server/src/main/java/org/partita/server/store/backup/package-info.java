/** Backup and restore. */
@NullMarked
package org.partita.server.store.backup;

import org.jspecify.annotations.NullMarked;
