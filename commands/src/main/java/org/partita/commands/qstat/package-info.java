/** qstat, which shows jobs, queues and the server. */
@NullMarked
package org.partita.commands.qstat;

import org.jspecify.annotations.NullMarked;
