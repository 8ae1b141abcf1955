/** The state commands that adjust usage and record idle time. */
@NullMarked
package org.partita.server.accounting.command;

import org.jspecify.annotations.NullMarked;
