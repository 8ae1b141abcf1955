/** Why a request is refused, with the number and wording that PBS clients expect. */
@NullMarked
package org.partita.core.error;

import org.jspecify.annotations.NullMarked;
