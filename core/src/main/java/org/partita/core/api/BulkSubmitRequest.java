package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

@ApiSchema(name = "Bulk", description = "The body that submits many jobs, each taken or refused by itself.")
public record BulkSubmitRequest(List<SubmitRequest> jobs) {
    public BulkSubmitRequest {
        jobs = List.copyOf(jobs);
    }

    @ApiSchema(
            name = "BulkAnswer",
            description = "One result for each job of a bulk submission, in the order of the request.")
    public record Response(List<Result> results) {}

    @ApiSchema(
            name = "BulkResult",
            description = "The result for one job of a bulk submission: an id, perhaps with warnings, or an error.")
    public record Result(
            @Nullable String id,
            @Nullable ProblemDetails error,
            @Nullable List<String> warnings) {}
}
