/** The accounting records that are committed with each change. */
@NullMarked
package org.partita.server.state.record;

import org.jspecify.annotations.NullMarked;
