/**
 * The server's ends of the links to moms and schedulers: their sessions, the state that each scheduler is sent, its
 * published plan, and requests that await an answer. What a message does is up to the feature that adds its handler.
 */
@NullMarked
package org.partita.server.link;

import org.jspecify.annotations.NullMarked;
