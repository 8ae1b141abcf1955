/** Passes terminals, tasks and output between clients and moms. */
@NullMarked
package org.partita.server.job.stream;

import org.jspecify.annotations.NullMarked;
