/** The routes for reservations. */
@NullMarked
package org.partita.server.rest.reservation;

import org.jspecify.annotations.NullMarked;
