package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

import org.partita.core.json.ApiSchema;

@ApiSchema(name = "Turn", description = "The body that carries out one operation on an open stream.")
public record StreamOperationRequest(StreamAddress address, StreamOperation move) {
    public StreamOperationRequest {
        requireNonNull(address);
        requireNonNull(move);
    }
}
