/** Shares the server among users, so that one user's flood of requests delays only that user. */
@NullMarked
package org.partita.server.rest.throttle;

import org.jspecify.annotations.NullMarked;
