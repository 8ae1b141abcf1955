/** The state command that powers nodes down and up. */
@NullMarked
package org.partita.server.power.command;

import org.jspecify.annotations.NullMarked;
