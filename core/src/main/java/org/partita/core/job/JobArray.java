package org.partita.core.job;

import org.jspecify.annotations.Nullable;

/**
 * The subjobs of an array. One becomes a job only when it starts, so those that wait cost nothing.
 *
 * @param remaining those that have neither started nor been deleted
 * @param beganAt when the first started
 */
public record JobArray(
        Indices submitted, Indices remaining, @Nullable Long beganAt) {
    /** In a path, it stands for each subjob's index. */
    public static final String INDEX_MARK = "^array_index^";

    public static JobArray of(Indices indices) {
        return new JobArray(indices, indices, null);
    }

    public JobArray started(int index, long now) {
        return new JobArray(submitted, remaining.without(index), beganAt == null ? now : beganAt);
    }

    public JobArray without(Indices deleted) {
        return new JobArray(submitted, remaining.minus(deleted), beganAt);
    }

    public JobArray exhausted() {
        return new JobArray(submitted, Indices.NONE, beganAt);
    }
}
