/** The declaration and parsing of command lines. */
@NullMarked
package org.partita.core.syntax;

import org.jspecify.annotations.NullMarked;
