/** Which of a cluster's servers is the active one. */
@NullMarked
package org.partita.server.tenure;

import org.jspecify.annotations.NullMarked;
