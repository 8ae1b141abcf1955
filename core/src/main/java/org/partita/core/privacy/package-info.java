/** Who may see whose work. */
@NullMarked
package org.partita.core.privacy;

import org.jspecify.annotations.NullMarked;
