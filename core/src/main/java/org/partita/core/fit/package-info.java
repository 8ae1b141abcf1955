/**
 * What fits on nodes and in pools, budgets and reservations, and the typed reasons why something does not. Schedulers
 * and the server share this arithmetic.
 */
@NullMarked
package org.partita.core.fit;

import org.jspecify.annotations.NullMarked;
