/** The homes and databases that each version has left, which every later one must open. */
@NullMarked
package org.partita.tests.release;

import org.jspecify.annotations.NullMarked;
