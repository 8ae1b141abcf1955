/** Starts daemons, and runs the programs that a site supplies. The latter blocks, so it is kept off event loops. */
@NullMarked
package org.partita.core.process;

import org.jspecify.annotations.NullMarked;
