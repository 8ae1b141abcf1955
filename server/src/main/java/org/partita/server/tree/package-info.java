/** Jobs that wait for other jobs: their waits, their tokens, and deadlock detection. */
@NullMarked
package org.partita.server.tree;

import org.jspecify.annotations.NullMarked;
