/** The accounting records that are committed with each change. */
@NullMarked
package org.partita.server.accounting.record;

import org.jspecify.annotations.NullMarked;
