package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The body that deletes, holds or releases jobs.
 *
 * @param force delete: do not wait for the node
 * @param history delete: also remove the jobs from history
 * @param quiet delete: send no mail about the jobs
 * @param holdTypes hold and release: some of u, o and s; absent, u
 */
@ApiSchema(name = "JobAction", description = "The body that deletes, holds or releases jobs.")
public record JobAction(
        List<String> ids,
        boolean force,
        boolean history,
        boolean quiet,
        @Nullable String holdTypes) {
    public JobAction {
        ids = List.copyOf(ids);
    }
}
