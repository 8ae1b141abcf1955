package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

/** A move on an open stream. */
public record Turn(Address address, Move move) {
    public Turn {
        requireNonNull(address);
        requireNonNull(move);
    }
}
