/** Byte streams to and from a job's processes: tasks, terminals and output. Only the node keeps a stream's state. */
@NullMarked
package org.partita.core.stream;

import org.jspecify.annotations.NullMarked;
