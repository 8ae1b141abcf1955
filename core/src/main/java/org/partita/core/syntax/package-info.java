/** Command lines: what a command takes, and what it was given. */
@NullMarked
package org.partita.core.syntax;

import org.jspecify.annotations.NullMarked;
