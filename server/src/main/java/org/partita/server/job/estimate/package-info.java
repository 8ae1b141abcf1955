/** Suggests a job's resources from its past runs. */
@NullMarked
package org.partita.server.job.estimate;

import org.jspecify.annotations.NullMarked;
