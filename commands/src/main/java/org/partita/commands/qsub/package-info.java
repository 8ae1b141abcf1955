/** Turns a command line and a job script into a submission, and makes sure that the server stores it. */
@NullMarked
package org.partita.commands.qsub;

import org.jspecify.annotations.NullMarked;
