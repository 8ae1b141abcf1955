/**
 * The validation of the starts that a scheduler proposes, with preemption and recalls. The server and the simulator
 * share it.
 */
@NullMarked
package org.partita.core.proposal;

import org.jspecify.annotations.NullMarked;
