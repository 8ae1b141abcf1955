/** What a command is, and how one is run to its exit status. */
@NullMarked
package org.partita.commands.command;

import org.jspecify.annotations.NullMarked;
