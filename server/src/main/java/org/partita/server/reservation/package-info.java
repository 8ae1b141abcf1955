/** Confirms reservations with the schedulers, and serves their routes. */
@NullMarked
package org.partita.server.reservation;

import org.jspecify.annotations.NullMarked;
