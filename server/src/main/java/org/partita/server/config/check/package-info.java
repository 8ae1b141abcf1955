/** The checks of {@code partita check}. */
@NullMarked
package org.partita.server.config.check;

import org.jspecify.annotations.NullMarked;
