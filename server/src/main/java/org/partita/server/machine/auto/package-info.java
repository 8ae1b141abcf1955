/** What the server arranges by itself under auto_sched and auto_route. */
@NullMarked
package org.partita.server.machine.auto;

import org.jspecify.annotations.NullMarked;
