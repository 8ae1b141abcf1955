/** The cluster's certificate authority and TLS. */
@NullMarked
package org.partita.server.security.tls;

import org.jspecify.annotations.NullMarked;
