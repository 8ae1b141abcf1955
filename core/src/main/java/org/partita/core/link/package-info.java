/** The WebSocket links that schedulers and moms keep to the server. */
@NullMarked
package org.partita.core.link;

import org.jspecify.annotations.NullMarked;
