/** Arithmetic over a job's resources, written as in Python. */
@NullMarked
package org.partita.core.formula;

import org.jspecify.annotations.NullMarked;
