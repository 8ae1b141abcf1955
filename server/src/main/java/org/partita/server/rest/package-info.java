/** The REST API: authentication, routes and errors. */
@NullMarked
package org.partita.server.rest;

import org.jspecify.annotations.NullMarked;
