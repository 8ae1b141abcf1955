/** Who is let in where. */
@NullMarked
package org.partita.core.access;

import org.jspecify.annotations.NullMarked;
