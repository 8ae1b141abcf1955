/** Tracks a mom's runs and reports them to the server. Nothing here does I/O or reads a clock. */
@NullMarked
package org.partita.mom.run;

import org.jspecify.annotations.NullMarked;
