/** What a feature is given by the kernel, and how it hands over its observers, periodic tasks and routes. */
@NullMarked
package org.partita.server.feature;

import org.jspecify.annotations.NullMarked;
