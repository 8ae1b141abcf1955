package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

import org.partita.core.json.ApiSchema;

/**
 * A request to open a stream.
 *
 * @param key the caller's name for the stream; opening is idempotent for the same key
 */
@ApiSchema(name = "Opening", description = "The body that opens a stream to a job's task, terminal or output file.")
public record OpenStreamRequest(String key, StreamSource source) {
    public OpenStreamRequest {
        requireNonNull(key);
        requireNonNull(source);
    }
}
