/** The WebSocket links that schedulers and moms keep to the server, and the event loop that they run on. */
@NullMarked
package org.partita.core.link;

import org.jspecify.annotations.NullMarked;
