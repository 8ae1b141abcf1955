/** Confines each run to its CPUs, memory and GPUs. */
@NullMarked
package org.partita.mom.contain;

import org.jspecify.annotations.NullMarked;
