/** Keeps runs in the mom's spool directory and has shepherds see them through. */
@NullMarked
package org.partita.mom.spool;

import org.jspecify.annotations.NullMarked;
