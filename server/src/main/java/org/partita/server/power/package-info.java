/** Puts idle nodes to sleep, and wakes them when they are needed. */
@NullMarked
package org.partita.server.power;

import org.jspecify.annotations.NullMarked;
