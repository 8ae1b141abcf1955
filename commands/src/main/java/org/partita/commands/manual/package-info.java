/** Writes the manual pages and the shell completion from the commands' definitions. */
@NullMarked
package org.partita.commands.manual;

import org.jspecify.annotations.NullMarked;
