/** Works out from history what has been spent under a budget that is new or changed. */
@NullMarked
package org.partita.server.budget;

import org.jspecify.annotations.NullMarked;
