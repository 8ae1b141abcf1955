/** The objects that qmgr configures, each with the declarations of its attributes. */
@NullMarked
package org.partita.core.cluster;

import org.jspecify.annotations.NullMarked;
