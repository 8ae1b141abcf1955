package org.partita.core.job;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A job's failed starts since it last ran, which drive its retry back-off.
 *
 * @param tries how many starts failed; 0 for an array and its new subjobs, which only avoid the moms where other
 *     subjobs failed
 * @param moms the moms on which they failed
 * @param retryAt the time until which the job avoids those moms; absent once that time has come
 * @param refusedBy the moms whose prologue ended with the status that aborts a job
 */
public record FailedStarts(
        int tries, List<String> moms, @Nullable Long retryAt, List<String> refusedBy) {
    public static final FailedStarts NONE = new FailedStarts(0, List.of(), null, List.of());

    /** A job that has failed on this many moms is not retried on any more. */
    public static final int MAX_MOMS = 20;

    private static final long FIRST_BACKOFF_SECONDS = 5;
    private static final long MAX_BACKOFF_SECONDS = 300;

    public FailedStarts {
        refusedBy = requireNonNullElse(refusedBy, List.of());
    }

    /** Adds moms whose prologue has refused the job. */
    public FailedStarts plusRefusals(Collection<String> refusing) {
        return new FailedStarts(tries, moms, retryAt, union(refusing, refusedBy));
    }

    /**
     * Records one more attempt, which failed on these moms. The back-off counts from the given time, and doubles with
     * each attempt.
     */
    public FailedStarts afterFailure(Collection<String> failed, long from) {
        long backoff = Math.min(MAX_BACKOFF_SECONDS, FIRST_BACKOFF_SECONDS << Math.min(tries, Integer.SIZE));
        return new FailedStarts(tries + 1, union(failed, tries == 0 ? List.of() : moms), from + backoff, refusedBy);
    }

    /** Makes an array also avoid the moms that one of its subjobs avoids. */
    public FailedStarts inheritingFrom(FailedStarts subjob) {
        return new FailedStarts(
                0,
                union(subjob.moms, moms),
                Math.max(requireNonNullElse(retryAt, 0L), requireNonNullElse(subjob.retryAt, 0L)),
                List.of());
    }

    public FailedStarts expireBackoff(long now) {
        return retryAt != null && retryAt <= now ? withoutBackoff() : this;
    }

    public FailedStarts withoutBackoff() {
        return tries == 0 ? NONE : new FailedStarts(tries, moms, null, refusedBy);
    }

    /** The moms that the job avoids now. */
    public List<String> avoidedMoms() {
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
