/** The declaration and parsing of command lines, and the reading of text files line by line. */
@NullMarked
package org.partita.core.syntax;

import org.jspecify.annotations.NullMarked;
