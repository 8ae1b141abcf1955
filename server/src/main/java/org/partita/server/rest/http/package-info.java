/** What every route shares: its declaration, its caller, its body and its failures. */
@NullMarked
package org.partita.server.rest.http;

import org.jspecify.annotations.NullMarked;
