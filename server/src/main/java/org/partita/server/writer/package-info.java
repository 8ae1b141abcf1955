/** The single writer: decide, apply, commit, then answer. */
@NullMarked
package org.partita.server.writer;

import org.jspecify.annotations.NullMarked;
