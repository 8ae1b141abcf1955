/** What nodes, hosts, queues and the server have free, from now on. */
@NullMarked
package org.partita.sched.timeline;

import org.jspecify.annotations.NullMarked;
