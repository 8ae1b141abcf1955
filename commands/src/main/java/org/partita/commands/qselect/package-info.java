/** qselect, which prints the ids of the jobs that pass some tests. */
@NullMarked
package org.partita.commands.qselect;

import org.jspecify.annotations.NullMarked;
