/** The files of PBS's accounting log. */
@NullMarked
package org.partita.server.logbook;

import org.jspecify.annotations.NullMarked;
