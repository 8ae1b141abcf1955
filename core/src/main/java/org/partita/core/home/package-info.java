/** The files of a cluster on one host, and the set-up that all daemons share. */
@NullMarked
package org.partita.core.home;

import org.jspecify.annotations.NullMarked;
