/** The routes for configured objects. */
@NullMarked
package org.partita.server.rest.config;

import org.jspecify.annotations.NullMarked;
