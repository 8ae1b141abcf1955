package org.partita.core.job;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a job has failed to start since it last ran.
 *
 * @param tries how often; 0 for an array and its new subjobs, which only keep away from where other subjobs failed
 * @param moms where
 * @param retryAt until when it keeps away from them; absent once that time has come
 * @param refusedBy those of the moms whose prologue has ended with the status that aborts a job
 */
public record FailedStarts(
        int tries, List<String> moms, @Nullable Long retryAt, List<String> refusedBy) {
    public static final FailedStarts NONE = new FailedStarts(0, List.of(), null, List.of());

    /** A job that has failed on this many is tried on no more. */
    public static final int MAX_MOMS = 20;

    private static final long FIRST_BACKOFF_SECONDS = 5;
    private static final long MAX_BACKOFF_SECONDS = 300;

    public FailedStarts {
        refusedBy = requireNonNullElse(refusedBy, List.of());
    }

    /** With these among the moms that have refused it. */
    public FailedStarts plusRefusals(Collection<String> refusing) {
        return new FailedStarts(tries, moms, retryAt, union(refusing, refusedBy));
    }

    /** After one more try, which failed on these moms. The back-off counts from the given time, and doubles with each try. */
    public FailedStarts plus(Collection<String> failed, long from) {
        long backoff = Math.min(MAX_BACKOFF_SECONDS, FIRST_BACKOFF_SECONDS << Math.min(tries, Integer.SIZE));
        return new FailedStarts(tries + 1, union(failed, tries == 0 ? List.of() : moms), from + backoff, refusedBy);
    }

    /** For an array: it also keeps away from what this subjob does. */
    public FailedStarts following(FailedStarts subjob) {
        return new FailedStarts(
                0,
                union(subjob.moms, moms),
                Math.max(requireNonNullElse(retryAt, 0L), requireNonNullElse(subjob.retryAt, 0L)),
                List.of());
    }

    public FailedStarts at(long now) {
        return retryAt != null && retryAt <= now ? withoutBackoff() : this;
    }

    public FailedStarts withoutBackoff() {
        return tries == 0 ? NONE : new FailedStarts(tries, moms, null, refusedBy);
    }

    /** The moms that it keeps away from now. */
    public List<String> avoided() {
        return retryAt == null ? List.of() : moms;
    }

    public boolean avoids(String node) {
        return retryAt != null && moms.contains(Placement.momOf(node));
    }

    private static List<String> union(Collection<String> latest, List<String> earlier) {
        return Stream.concat(latest.stream(), earlier.stream())
                .distinct()
                .limit(MAX_MOMS)
                .sorted()
                .toList();
    }
}
