/** The state commands that register nodes and record what their moms report. */
@NullMarked
package org.partita.server.node.command;

import org.jspecify.annotations.NullMarked;
