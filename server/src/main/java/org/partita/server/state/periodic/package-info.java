/** The tasks that run once a second, and their order. */
@NullMarked
package org.partita.server.state.periodic;

import org.jspecify.annotations.NullMarked;
