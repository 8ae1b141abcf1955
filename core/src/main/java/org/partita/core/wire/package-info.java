/** The messages between the server and its schedulers and moms. */
@NullMarked
package org.partita.core.wire;

import org.jspecify.annotations.NullMarked;
