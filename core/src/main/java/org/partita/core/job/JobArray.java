package org.partita.core.job;

import org.jspecify.annotations.Nullable;

/**
 * The subjobs of an array. A subjob becomes a job only when it starts, so queued subjobs take no memory.
 *
 * @param remaining the subjobs that have neither started nor been deleted
 * @param beganAt when the first subjob started
 */
public record JobArray(
        ArrayIndices submitted,
        ArrayIndices remaining,
        @Nullable Long beganAt) {
    /** In a path, this is replaced by each subjob's index. */
    public static final String INDEX_PLACEHOLDER = "^array_index^";

    public static JobArray of(ArrayIndices indices) {
        return new JobArray(indices, indices, null);
    }

    public JobArray started(int index, long now) {
        return new JobArray(submitted, remaining.without(index), beganAt == null ? now : beganAt);
    }

    public JobArray without(ArrayIndices deleted) {
        return new JobArray(submitted, remaining.minus(deleted), beganAt);
    }

    public JobArray exhausted() {
        return new JobArray(submitted, ArrayIndices.NONE, beganAt);
    }
}
