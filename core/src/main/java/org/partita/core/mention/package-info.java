/** The resources that settings name, which the server and the simulator check alike. */
@NullMarked
package org.partita.core.mention;

import org.jspecify.annotations.NullMarked;
