/** Decides when the default scheduler needs deputies, and when they can go. */
@NullMarked
package org.partita.server.staffing;

import org.jspecify.annotations.NullMarked;
