package org.partita.core.stream;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** The answer to a {@link Move}. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Result {
    record Done() implements Result {}

    /** Nothing has happened yet; repeat the move. */
    record Again() implements Result {}

    @SuppressWarnings("ArrayRecordComponent")
    record Data(long number, boolean stderr, byte[] data) implements Result {}

    /**
     * The source has ended, and all that it wrote has been read.
     *
     * @param status its exit status, or 128 plus the signal that killed it
     * @param more whether processes that it left behind can still write; if so, another Exited comes after them
     */
    record Exited(long number, int status, boolean more) implements Result {}

    record Failed(String why) implements Result {}
}
