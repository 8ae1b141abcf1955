/** Configured objects, such as queues, nodes and schedulers: their routes and their history of changes. */
@NullMarked
package org.partita.server.config;

import org.jspecify.annotations.NullMarked;
