/** Measures the CPU time that is kept idle for top jobs and reservations. */
@NullMarked
package org.partita.server.meter;

import org.jspecify.annotations.NullMarked;
