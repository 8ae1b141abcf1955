/** Authentication: tokens, hosts and user accounts. */
@NullMarked
package org.partita.server.security;

import org.jspecify.annotations.NullMarked;
