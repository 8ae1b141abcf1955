/** The lease that makes one server the active one. */
@NullMarked
package org.partita.server.state.lease;

import org.jspecify.annotations.NullMarked;
