package org.partita.core.stream;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.partita.core.json.ApiSchema;

@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@ApiSchema(
        name = "StreamOperation",
        description = "An operation on a stream. Each can be repeated, so a stream outlasts the daemons that carry it.")
public sealed interface StreamOperation {

    @ApiSchema(
            name = "MoveRead",
            description =
                    "Acknowledges the pieces of output up to this number, and waits for the next. They count from 1.")
    @JsonTypeName("Read")
    record Read(long after) implements StreamOperation {}

    /**
     * Sends input, and waits until it has been taken. Empty data means the end of input.
     *
     * @param number a sequence number, greater than the last write's unless this is a retry of it
     */
    @SuppressWarnings("ArrayRecordComponent")
    @ApiSchema(
            name = "MoveWrite",
            description = "Sends input, and waits until it has been taken. Empty data ends the input.")
    @JsonTypeName("Write")
    record Write(long number, byte[] data) implements StreamOperation {
        public Write {
            requireNonNull(data);
        }
    }

    @ApiSchema(name = "MoveResize", description = "Sets the size of the stream's terminal.")
    @JsonTypeName("Resize")
    record Resize(TerminalSize window) implements StreamOperation {
        public Resize {
            requireNonNull(window);
        }
    }

    @ApiSchema(name = "MoveClose", description = "Ends the stream. A task that still runs gets SIGHUP.")
    @JsonTypeName("Close")
    record Close() implements StreamOperation {}
}
