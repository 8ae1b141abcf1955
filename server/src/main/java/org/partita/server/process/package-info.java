/** Starting, watching and ending this host's processes, and the files they keep. */
@NullMarked
package org.partita.server.process;

import org.jspecify.annotations.NullMarked;
