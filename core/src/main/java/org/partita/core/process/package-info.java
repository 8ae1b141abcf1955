/** Runs the programs that a site supplies. Everything here blocks, so it is kept off event loops. */
@NullMarked
package org.partita.core.process;

import org.jspecify.annotations.NullMarked;
