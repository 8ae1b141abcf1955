package org.partita.core.job;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * How a job finished.
 *
 * @param exitStatus absent if it never started
 * @param deletedBy user@host, if it was deleted
 * @param stagedOut whether its output and stageout files were delivered; absent if no mom has reported that
 */
@ApiSchema(name = "Outcome", description = "How a job finished.")
public record JobOutcome(
        long finishedAt,
        @Nullable Integer exitStatus,
        ResourceUsage usage,
        @Nullable String deletedBy,
        @Nullable Boolean stagedOut) {
    public JobOutcome(long finishedAt, @Nullable Integer exitStatus, ResourceUsage usage, @Nullable String deletedBy) {
        this(finishedAt, exitStatus, usage, deletedBy, null);
    }

    public boolean isSuccess() {
        return deletedBy == null && Objects.equals(exitStatus, 0);
    }

    /** Whether the job was ended without starting, because its dependencies could not be met. */
    public boolean isDropped() {
        return deletedBy == null && exitStatus == null;
    }
}
