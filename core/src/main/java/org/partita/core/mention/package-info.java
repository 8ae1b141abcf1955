/** References to resources in settings, which the server and the simulator validate in the same way. */
@NullMarked
package org.partita.core.mention;

import org.jspecify.annotations.NullMarked;
