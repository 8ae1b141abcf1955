/** The settings of mom_priv/config. */
@NullMarked
package org.partita.mom.config;

import org.jspecify.annotations.NullMarked;
