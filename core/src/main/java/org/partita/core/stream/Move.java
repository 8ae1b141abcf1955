package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What a client does with a stream. Each can be repeated, so a stream outlasts the daemons that carry it. */
@JsonTypeInfo(use = JsonTypeInfo.Id.SIMPLE_NAME, property = "type")
public sealed interface Move {

    /** Gives up the pieces of output up to this number, and waits for the next. They count from 1. */
    record Read(long after) implements Move {}

    /**
     * Gives input, and waits until it has been taken. No data is the end of input.
     *
     * @param number greater than the last write's, unless this repeats it
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Write(long number, byte[] data) implements Move {
        public Write {
            requireNonNull(data);
        }
    }

    record Resize(Window window) implements Move {
        public Resize {
            requireNonNull(window);
        }
    }

    /** Ends the stream. A task that still runs gets SIGHUP. */
    record Close() implements Move {}
}
