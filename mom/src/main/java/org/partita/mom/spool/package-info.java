/** Stores runs in the mom's spool directory and has shepherds supervise them. */
@NullMarked
package org.partita.mom.spool;

import org.jspecify.annotations.NullMarked;
