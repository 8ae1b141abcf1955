/** What the build runs to lay out an installation. */
@NullMarked
package org.partita.config;

import org.jspecify.annotations.NullMarked;
