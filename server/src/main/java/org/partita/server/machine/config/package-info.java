/** The commands behind qmgr, and each kind of object's rules. */
@NullMarked
package org.partita.server.machine.config;

import org.jspecify.annotations.NullMarked;
