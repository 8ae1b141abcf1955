/** A job, its states and its attributes. Times are seconds since 1970. */
@NullMarked
package org.partita.core.job;

import org.jspecify.annotations.NullMarked;
