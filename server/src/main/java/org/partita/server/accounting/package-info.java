/** The accounting log, budgets and idle time. */
@NullMarked
package org.partita.server.accounting;

import org.jspecify.annotations.NullMarked;
