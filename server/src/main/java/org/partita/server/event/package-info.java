/** The event stream. */
@NullMarked
package org.partita.server.event;

import org.jspecify.annotations.NullMarked;
