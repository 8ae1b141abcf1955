/** The Java end of the link to the C relay. */
@NullMarked
package org.partita.commands.relay;

import org.jspecify.annotations.NullMarked;
