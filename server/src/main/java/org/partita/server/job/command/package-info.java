/** The state commands of a job's life, from submission to its end. */
@NullMarked
package org.partita.server.job.command;

import org.jspecify.annotations.NullMarked;
