/** What a cluster may do after a restore. */
@NullMarked
package org.partita.core.restore;

import org.jspecify.annotations.NullMarked;
