/** The live state of a cluster, and the changes that update it. */
@NullMarked
package org.partita.core.state;

import org.jspecify.annotations.NullMarked;
