/** The commands that follow from moms coming and going. */
@NullMarked
package org.partita.server.machine.node;

import org.jspecify.annotations.NullMarked;
