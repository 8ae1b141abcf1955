/** What becomes of a start that a scheduler proposes, in the server and in the simulator. */
@NullMarked
package org.partita.core.proposal;

import org.jspecify.annotations.NullMarked;
