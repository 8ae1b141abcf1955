/** The typed values of attributes and resources, and their PBS spellings. */
@NullMarked
package org.partita.core.value;

import org.jspecify.annotations.NullMarked;
