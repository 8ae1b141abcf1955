/** Limits concurrent requests, fairly among users. */
@NullMarked
package org.partita.server.http.throttle;

import org.jspecify.annotations.NullMarked;
