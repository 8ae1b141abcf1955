/** Offers of nodes for reservations. */
@NullMarked
package org.partita.sched.reserve;

import org.jspecify.annotations.NullMarked;
