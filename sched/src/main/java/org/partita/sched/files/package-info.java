/** Turns the text of the files in sched_priv into settings for the server. */
@NullMarked
package org.partita.sched.files;

import org.jspecify.annotations.NullMarked;
