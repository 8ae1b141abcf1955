package org.partita.core.job;

import org.jspecify.annotations.Nullable;

/**
 * How a job finished.
 *
 * @param exitStatus absent if it never started
 * @param deletedBy user@host, if it was deleted
 */
public record Outcome(
        long finishedAt,
        @Nullable Integer exitStatus,
        Usage usage,
        @Nullable String deletedBy) {}
