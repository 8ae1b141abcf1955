/** The kinds of report, each of which turns an inquiry into a table. */
@NullMarked
package org.partita.server.report;

import org.jspecify.annotations.NullMarked;
