/** Runs the site's hooks on requests before they reach the state machine. */
@NullMarked
package org.partita.server.hook;

import org.jspecify.annotations.NullMarked;
