/** One run of a command: all that it may know of its caller, and all that it may do on the caller's behalf. */
@NullMarked
package org.partita.commands.invocation;

import org.jspecify.annotations.NullMarked;
