/** Which resources exist, of what type, and where they are counted. */
@NullMarked
package org.partita.core.resource;

import org.jspecify.annotations.NullMarked;
