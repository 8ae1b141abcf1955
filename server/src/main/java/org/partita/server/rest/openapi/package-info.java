/** The OpenAPI document, made from the routes' declarations. */
@NullMarked
package org.partita.server.rest.openapi;

import org.jspecify.annotations.NullMarked;
