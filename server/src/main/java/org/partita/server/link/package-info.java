/** The server's ends of the links to moms and schedulers. */
@NullMarked
package org.partita.server.link;

import org.jspecify.annotations.NullMarked;
