/** Routing, requests and responses, with no route of its own. */
@NullMarked
package org.partita.server.http;

import org.jspecify.annotations.NullMarked;
