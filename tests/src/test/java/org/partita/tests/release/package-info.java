/** Tests against the homes and databases that each version has left, which every later version must be able to open. */
@NullMarked
package org.partita.tests.release;

import org.jspecify.annotations.NullMarked;
