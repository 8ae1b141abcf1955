/** The routes for jobs. */
@NullMarked
package org.partita.server.rest.job;

import org.jspecify.annotations.NullMarked;
