/** Reads job logs in the Standard Workload Format. */
@NullMarked
package org.partita.sched.swf;

import org.jspecify.annotations.NullMarked;
