/** The commands' side of the REST API. */
@NullMarked
package org.partita.commands.client;

import org.jspecify.annotations.NullMarked;
