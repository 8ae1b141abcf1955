/** Health checks, metrics and shutdown. */
@NullMarked
package org.partita.server.admin;

import org.jspecify.annotations.NullMarked;
