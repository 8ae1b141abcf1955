/** The commands that make, confirm, alter and end reservations. */
@NullMarked
package org.partita.server.machine.reservation;

import org.jspecify.annotations.NullMarked;
