package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/** The short response bodies of routes that change something. */
public interface WriteResponse {
    @ApiSchema(name = "EmptyResponse", description = "The answer of a route that has nothing to report.")
    record Empty() implements WriteResponse {}

    /**
     * The full id of a job or a reservation.
     *
     * @param warnings the directives of a new job's script that have no effect; absent if there are none
     */
    @ApiSchema(name = "ReceiptId", description = "The full id of a job or a reservation.")
    record Id(String id, @Nullable List<String> warnings) implements WriteResponse {
        public Id(String id) {
            this(id, null);
        }
    }

    /**
     * A problem for each job that was refused. The request was carried out for the other jobs.
     *
     * @param warnings what delays its effect on some of those; absent if nothing does
     */
    @ApiSchema(
            name = "ReceiptErrors",
            description = "A problem for each job that was refused. The others were acted on.")
    record Errors(List<ProblemDetails> errors, @Nullable List<String> warnings) implements WriteResponse {
        public Errors(List<ProblemDetails> errors) {
            this(errors, null);
        }
    }

    @ApiSchema(
            name = "ReceiptWarnings",
            description =
                    "The answer to a change of the configuration. Each warning names a setting that has no effect.")
    record Warnings(List<String> warnings) implements WriteResponse {}
}
