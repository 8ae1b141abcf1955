package org.partita.core.job;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** One job that another waits for, or that waits for it. */
public record Dependency(Type type, long job) {
    /** PBS's words. */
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

        /** The same tie, as the other job sees it. */
        public Type mirrored() {
            return valueOf(isBefore() ? name().replace("BEFORE", "AFTER") : name().replace("AFTER", "BEFORE"));
        }

        public boolean isBefore() {
            return name().startsWith("BEFORE");
        }
    }

    /** What the other job's life means for the one that has this dependency. */
    public enum Verdict {
        OPEN,
        MET,
        FAILED
    }

    /** The other job is absent if it was erased, which counts as a deletion before it started. */
    public Verdict verdictOn(@Nullable Job other) {
        boolean started = other != null && other.hasStarted();
        if (started && (type == Type.AFTER || type == Type.RUNONE)) {
            return type == Type.AFTER ? Verdict.MET : Verdict.FAILED;
        }
        Outcome outcome = other == null ? null : other.outcome().orElse(null);
        if (other != null && outcome == null) {
            return Verdict.OPEN;
        }
        boolean succeeded = outcome != null && outcome.isSuccess();
        boolean dropped = outcome != null && outcome.isDropped();
        boolean met = switch (type) {
            case AFTEROK -> succeeded;
            case AFTERNOTOK -> !succeeded && !dropped;
            case AFTERANY -> !dropped;
            default -> type == Type.RUNONE;
        };
        return met ? Verdict.MET : Verdict.FAILED;
    }
}
