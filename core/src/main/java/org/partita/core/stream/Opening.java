package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

import org.partita.core.json.ApiSchema;

/**
 * Asks for a stream.
 *
 * @param key the caller's name for it; opening it again changes nothing
 */
@ApiSchema(name = "Opening", description = "The body that opens a stream to a job's task, terminal or output file.")
public record Opening(String key, Source source) {
    public Opening {
        requireNonNull(key);
        requireNonNull(source);
    }
}
