/** Jobs and configured objects as the API shows them: PBS's attribute names, typed. */
@NullMarked
package org.partita.server.status;

import org.jspecify.annotations.NullMarked;
