/** Nodes: their registration, status and health. */
@NullMarked
package org.partita.server.node;

import org.jspecify.annotations.NullMarked;
