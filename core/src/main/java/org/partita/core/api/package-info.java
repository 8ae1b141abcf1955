/** The REST API's paths, headers and bodies. */
@NullMarked
package org.partita.core.api;

import org.jspecify.annotations.NullMarked;
