/** Reports on usage, jobs and nodes. */
@NullMarked
package org.partita.server.accounting.report;

import org.jspecify.annotations.NullMarked;
