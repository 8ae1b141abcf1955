/** The waits of jobs for other jobs, their walltime, and deadlock detection. */
@NullMarked
package org.partita.server.tree.wait;

import org.jspecify.annotations.NullMarked;
