/** tracejob, which prints a job's history from the server's events. */
@NullMarked
package org.partita.commands.trace;

import org.jspecify.annotations.NullMarked;
