/** Turns the objects of the REST API into the tables, listings and JSON that PBS prints. */
@NullMarked
package org.partita.commands.layout;

import org.jspecify.annotations.NullMarked;
