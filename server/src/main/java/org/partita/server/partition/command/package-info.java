/** The state commands for automatic schedulers and loans between partitions. */
@NullMarked
package org.partita.server.partition.command;

import org.jspecify.annotations.NullMarked;
