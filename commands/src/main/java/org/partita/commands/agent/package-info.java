/** The resident process that runs the commands of every user of a host. */
@NullMarked
package org.partita.commands.agent;

import org.jspecify.annotations.NullMarked;
