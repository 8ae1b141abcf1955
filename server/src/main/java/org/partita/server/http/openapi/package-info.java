/** Makes the OpenAPI document from the declared routes. */
@NullMarked
package org.partita.server.http.openapi;

import org.jspecify.annotations.NullMarked;
