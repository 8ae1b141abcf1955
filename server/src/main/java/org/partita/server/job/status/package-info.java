/** Renders a job's attributes and comment. */
@NullMarked
package org.partita.server.job.status;

import org.jspecify.annotations.NullMarked;
