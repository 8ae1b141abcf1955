/** pbsfs, which shows and changes fairshare. */
@NullMarked
package org.partita.commands.pbsfs;

import org.jspecify.annotations.NullMarked;
