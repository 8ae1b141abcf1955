/** Discovers a host's hardware and splits it into vnodes. */
@NullMarked
package org.partita.mom.machine;

import org.jspecify.annotations.NullMarked;
