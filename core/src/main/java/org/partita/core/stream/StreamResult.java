package org.partita.core.stream;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import org.partita.core.json.ApiSchema;

@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@ApiSchema(name = "StreamResult", description = "The answer to an operation on a stream.")
public sealed interface StreamResult {
    @ApiSchema(name = "ResultDone", description = "The operation has been carried out.")
    @JsonTypeName("Done")
    record Done() implements StreamResult {}

    @ApiSchema(name = "ResultAgain", description = "Nothing has happened yet; repeat the operation.")
    @JsonTypeName("Again")
    record Retry() implements StreamResult {}

    @SuppressWarnings("ArrayRecordComponent")
    @ApiSchema(name = "ResultData", description = "One numbered piece of a stream's output.")
    @JsonTypeName("Data")
    record Data(long number, boolean stderr, byte[] data) implements StreamResult {}

    /**
     * The source has ended, and all its output has been read.
     *
     * @param status its exit status, or 128 plus the signal that killed it
     * @param more whether processes that it left behind can still write; if so, another result of this type follows
     *     when they end
     */
    @ApiSchema(
            name = "ResultExited",
            description = "The stream's source has ended, and all that it wrote has been read.")
    @JsonTypeName("Exited")
    record Exited(long number, int status, boolean more) implements StreamResult {}

    @ApiSchema(name = "ResultFailed", description = "The operation has failed, for the reason given.")
    @JsonTypeName("Failed")
    record Failed(String why) implements StreamResult {}
}
