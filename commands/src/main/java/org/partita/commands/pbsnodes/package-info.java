/** pbsnodes, which shows nodes and takes them out of service and back. */
@NullMarked
package org.partita.commands.pbsnodes;

import org.jspecify.annotations.NullMarked;
