/** The operator's commands that stop and start queues, and end the server. */
@NullMarked
package org.partita.commands.admin;

import org.jspecify.annotations.NullMarked;
