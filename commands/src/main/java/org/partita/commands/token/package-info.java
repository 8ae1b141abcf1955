/** Tokens for the REST API. */
@NullMarked
package org.partita.commands.token;

import org.jspecify.annotations.NullMarked;
