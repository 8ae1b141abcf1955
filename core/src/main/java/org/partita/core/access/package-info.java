/** Access control lists for the server, queues and nodes. */
@NullMarked
package org.partita.core.access;

import org.jspecify.annotations.NullMarked;
