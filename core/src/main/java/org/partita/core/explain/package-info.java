/** What a scheduler reports about why a job waits, and about its own passes. */
@NullMarked
package org.partita.core.explain;

import org.jspecify.annotations.NullMarked;
