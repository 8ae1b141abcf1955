/** What the accounts behind tokens allow at present. */
@NullMarked
package org.partita.server.security;

import org.jspecify.annotations.NullMarked;
