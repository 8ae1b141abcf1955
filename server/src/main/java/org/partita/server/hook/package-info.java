/** Puts requests before the site's hooks, ahead of the state machine. */
@NullMarked
package org.partita.server.hook;

import org.jspecify.annotations.NullMarked;
