/** The commands that submit, control, start and end jobs. */
@NullMarked
package org.partita.server.machine.job;

import org.jspecify.annotations.NullMarked;
