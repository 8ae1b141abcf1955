/** The cluster's certificate authority, and how a host comes to trust it. */
@NullMarked
package org.partita.server.trust;

import org.jspecify.annotations.NullMarked;
