/** Turns a command line and a job script into a submission, and sees it stored. */
@NullMarked
package org.partita.commands.qsub;

import org.jspecify.annotations.NullMarked;
