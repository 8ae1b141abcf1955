/** Suggests what a job should ask for, from what similar ones have used. */
@NullMarked
package org.partita.server.estimate;

import org.jspecify.annotations.NullMarked;
