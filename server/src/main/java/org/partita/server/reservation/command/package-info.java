/** The state commands of a reservation's life. */
@NullMarked
package org.partita.server.reservation.command;

import org.jspecify.annotations.NullMarked;
