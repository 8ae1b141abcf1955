/** The table model that all reports share, whether they are printed, exported or charted. */
@NullMarked
package org.partita.core.report;

import org.jspecify.annotations.NullMarked;
