/** Which job a pass takes next. */
@NullMarked
package org.partita.sched.order;

import org.jspecify.annotations.NullMarked;
