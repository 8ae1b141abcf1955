/** qmgr, which shows and changes the server, queues, nodes, resources, schedulers and partitions. */
@NullMarked
package org.partita.commands.qmgr;

import org.jspecify.annotations.NullMarked;
