/** The server process: its entry point, and the assembly that joins the kernel and the features. */
@NullMarked
package org.partita.server;

import org.jspecify.annotations.NullMarked;
