/** Starts and stops the schedulers of partitions. */
@NullMarked
package org.partita.server.partition;

import org.jspecify.annotations.NullMarked;
