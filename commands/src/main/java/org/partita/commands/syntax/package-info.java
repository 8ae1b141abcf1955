/** Command lines: what a command takes, and what it was given. */
@NullMarked
package org.partita.commands.syntax;

import org.jspecify.annotations.NullMarked;
