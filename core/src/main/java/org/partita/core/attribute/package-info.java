/** How attributes are declared, typed and stored. */
@NullMarked
package org.partita.core.attribute;

import org.jspecify.annotations.NullMarked;
