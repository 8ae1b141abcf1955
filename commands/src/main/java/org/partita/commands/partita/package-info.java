/** The subcommands of partita that act as the caller. */
@NullMarked
package org.partita.commands.partita;

import org.jspecify.annotations.NullMarked;
