/** Jobs that wait for other jobs: their waits, their tokens, and the jams that they could cause. */
@NullMarked
package org.partita.server.tree;

import org.jspecify.annotations.NullMarked;
