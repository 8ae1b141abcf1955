/** The table that every report is, whether it is printed, exported or drawn. */
@NullMarked
package org.partita.core.report;

import org.jspecify.annotations.NullMarked;
