/** Which runs a mom has, and what it tells the server about them. Nothing here does I/O or reads a clock. */
@NullMarked
package org.partita.mom.run;

import org.jspecify.annotations.NullMarked;
