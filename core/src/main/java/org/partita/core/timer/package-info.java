/** The timers of the server and the mom, which tests replace with a fake. */
@NullMarked
package org.partita.core.timer;

import org.jspecify.annotations.NullMarked;
