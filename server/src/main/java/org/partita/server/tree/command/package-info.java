/** The state commands of job trees. */
@NullMarked
package org.partita.server.tree.command;

import org.jspecify.annotations.NullMarked;
