/** Jobs, from submission to history. */
@NullMarked
package org.partita.server.job;

import org.jspecify.annotations.NullMarked;
