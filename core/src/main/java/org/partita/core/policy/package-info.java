/** A scheduler's policy: its attributes, and the parsers for their values and for the files in sched_priv. */
@NullMarked
package org.partita.core.policy;

import org.jspecify.annotations.NullMarked;
