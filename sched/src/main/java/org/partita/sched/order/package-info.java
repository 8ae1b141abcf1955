/** Decides the order in which a pass considers jobs. */
@NullMarked
package org.partita.sched.order;

import org.jspecify.annotations.NullMarked;
