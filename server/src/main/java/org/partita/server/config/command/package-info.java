/** The state commands that change configured objects, with the rules of each kind. */
@NullMarked
package org.partita.server.config.command;

import org.jspecify.annotations.NullMarked;
