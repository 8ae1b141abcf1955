/** The JSON that hooks read and write. */
@NullMarked
package org.partita.core.hook;

import org.jspecify.annotations.NullMarked;
