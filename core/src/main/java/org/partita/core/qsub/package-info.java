/** qsub's options and directives, which the command and the REST API both read. */
@NullMarked
package org.partita.core.qsub;

import org.jspecify.annotations.NullMarked;
