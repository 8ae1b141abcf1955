/** A cluster's files on one host, and what every daemon does with them. */
@NullMarked
package org.partita.core.home;

import org.jspecify.annotations.NullMarked;
