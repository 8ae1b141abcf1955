package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

/**
 * Asks for a stream.
 *
 * @param key the caller's name for it; opening it again changes nothing
 */
public record Opening(String key, Source source) {
    public Opening {
        requireNonNull(key);
        requireNonNull(source);
    }
}
