/** Audits a configuration, and names the remedies. */
@NullMarked
package org.partita.server.check;

import org.jspecify.annotations.NullMarked;
