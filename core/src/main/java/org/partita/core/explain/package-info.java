/** What a scheduler says about one job's prospects. */
@NullMarked
package org.partita.core.explain;

import org.jspecify.annotations.NullMarked;
