/** When a scheduler plans and what it tells the server. It knows nothing of sockets, threads or files. */
@NullMarked
package org.partita.sched.daemon;

import org.jspecify.annotations.NullMarked;
