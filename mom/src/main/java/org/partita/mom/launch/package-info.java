/** Turns a launch into the files that tell a shepherd what to run. Nothing here writes them. */
@NullMarked
package org.partita.mom.launch;

import org.jspecify.annotations.NullMarked;
