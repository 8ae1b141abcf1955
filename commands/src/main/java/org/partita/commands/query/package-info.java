/** Asks the server for jobs and configured objects. */
@NullMarked
package org.partita.commands.query;

import org.jspecify.annotations.NullMarked;
