/** Fairshare: what runs are charged, how usage decays, and how entities rank in a scheduler's tree. */
@NullMarked
package org.partita.core.fairshare;

import org.jspecify.annotations.NullMarked;
