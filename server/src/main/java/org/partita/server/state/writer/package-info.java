/** The single writer, which runs commands and commits their changes in groups, and its read view. */
@NullMarked
package org.partita.server.state.writer;

import org.jspecify.annotations.NullMarked;
