package org.partita.core.job;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A dependency on one other job: either a job that this one waits for, or a job that waits for this one. */
public record Dependency(Type type, long job) {
    /** The dependency types of PBS. */
    public enum Type {
        AFTER,
        AFTEROK,
        AFTERNOTOK,
        AFTERANY,
        BEFORE,
        BEFOREOK,
        BEFORENOTOK,
        BEFOREANY,
        RUNONE;

        public String text() {
            return name().toLowerCase(Locale.ROOT);
        }

        /** The same dependency as the other job sees it, with "before" and "after" swapped. */
        public Type mirrored() {
            return valueOf(isBefore() ? name().replace("BEFORE", "AFTER") : name().replace("AFTER", "BEFORE"));
        }

        public boolean isBefore() {
            return name().startsWith("BEFORE");
        }
    }

    /** Whether a dependency is still open, has been met, or can no longer be met. */
    public enum Resolution {
        OPEN,
        MET,
        FAILED
    }

    /**
     * Resolves this dependency against the other job's state. The other job is null if it was purged, which counts as a
     * deletion before it started.
     */
    public Resolution resolveAgainst(@Nullable Job other) {
        boolean started = other != null && other.hasStarted();
        if (started && (type == Type.AFTER || type == Type.RUNONE)) {
            return type == Type.AFTER ? Resolution.MET : Resolution.FAILED;
        }
        JobOutcome outcome = other == null ? null : other.outcome().orElse(null);
        if (other != null && outcome == null) {
            return Resolution.OPEN;
        }
        boolean succeeded = outcome != null && outcome.isSuccess();
        boolean dropped = outcome != null && outcome.isDropped();
        boolean met = switch (type) {
            case AFTEROK -> succeeded;
            case AFTERNOTOK -> !succeeded && !dropped;
            case AFTERANY -> !dropped;
            default -> type == Type.RUNONE;
        };
        return met ? Resolution.MET : Resolution.FAILED;
    }
}
