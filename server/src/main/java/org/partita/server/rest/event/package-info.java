/** The stream of server-sent events. */
@NullMarked
package org.partita.server.rest.event;

import org.jspecify.annotations.NullMarked;
