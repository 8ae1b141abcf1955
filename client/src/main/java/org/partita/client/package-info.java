/** The Java library: the only classes that other programs may rely on. Start at {@link org.partita.client.Partita}. */
@NullMarked
package org.partita.client;

import org.jspecify.annotations.NullMarked;
