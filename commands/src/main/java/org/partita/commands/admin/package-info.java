/** The operator's commands that stop and start queues, and shut the server down. */
@NullMarked
package org.partita.commands.admin;

import org.jspecify.annotations.NullMarked;
