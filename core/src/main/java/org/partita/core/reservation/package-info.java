/** Reservations: what was requested, and the times and nodes that were granted. */
@NullMarked
package org.partita.core.reservation;

import org.jspecify.annotations.NullMarked;
