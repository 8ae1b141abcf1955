/** The interface that commands implement, and the code that runs a command to its exit status. */
@NullMarked
package org.partita.commands.command;

import org.jspecify.annotations.NullMarked;
