/** Reservations: what was asked for, and when and where it is held. */
@NullMarked
package org.partita.core.reservation;

import org.jspecify.annotations.NullMarked;
