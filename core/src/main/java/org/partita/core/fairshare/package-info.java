/** What runs are charged, and where that leaves each entity in a scheduler's tree. */
@NullMarked
package org.partita.core.fairshare;

import org.jspecify.annotations.NullMarked;
