/** Queries on jobs' tables: history, scripts and events. */
@NullMarked
package org.partita.server.job.store;

import org.jspecify.annotations.NullMarked;
