/** tracejob, which tells a job's story from the server's events. */
@NullMarked
package org.partita.commands.trace;

import org.jspecify.annotations.NullMarked;
