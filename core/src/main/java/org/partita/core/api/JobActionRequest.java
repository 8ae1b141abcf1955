package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The request body that deletes, holds or releases jobs.
 *
 * @param force for a delete, do not wait for the node
 * @param history for a delete, also remove the jobs from history
 * @param quiet for a delete, send no mail about the jobs
 * @param holdTypes for a hold or a release, any of u, o and s; the default is u
 */
@ApiSchema(name = "JobAction", description = "The body that deletes, holds or releases jobs.")
public record JobActionRequest(
        List<String> ids,
        boolean force,
        boolean history,
        boolean quiet,
        @Nullable String holdTypes) {
    public JobActionRequest {
        ids = List.copyOf(ids);
    }
}
