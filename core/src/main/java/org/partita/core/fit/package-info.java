/** When a job may start, and the reasons why it may not. Schedulers and the server share these rules. */
@NullMarked
package org.partita.core.fit;

import org.jspecify.annotations.NullMarked;
