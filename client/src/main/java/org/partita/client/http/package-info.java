/** The REST client that the library and the commands share. Other programs must not rely on it. */
@NullMarked
package org.partita.client.http;

import org.jspecify.annotations.NullMarked;
