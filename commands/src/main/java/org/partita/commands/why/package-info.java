/** qwhy, and the explanation that it shares with qsub --dry-run. */
@NullMarked
package org.partita.commands.why;

import org.jspecify.annotations.NullMarked;
