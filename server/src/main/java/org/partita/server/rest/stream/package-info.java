/** The routes that pass bytes between clients and running jobs. */
@NullMarked
package org.partita.server.rest.stream;

import org.jspecify.annotations.NullMarked;
