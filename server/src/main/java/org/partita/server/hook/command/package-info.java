/** The state commands that import hooks and apply their results. */
@NullMarked
package org.partita.server.hook.command;

import org.jspecify.annotations.NullMarked;
