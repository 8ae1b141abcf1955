/** Finding a scheduler for each reservation. */
@NullMarked
package org.partita.server.routing;

import org.jspecify.annotations.NullMarked;
