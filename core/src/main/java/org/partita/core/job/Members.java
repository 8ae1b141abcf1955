package org.partita.core.job;

import java.util.List;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job keeps of its subjobs or its children once they have finished.
 *
 * @param status for an array, 0 while no subjob has failed; else as PBS has it, 1, or 2 if one could not run
 * @param parental whether it has had a child, or waited for others
 * @param children how many it has had
 * @param finished how many descendants have
 * @param used what those used together
 * @param waitKey the idempotency key of the wait that saw the failures marked as seen
 */
public record Members(
        int status,
        boolean parental,
        int children,
        long finished,
        Usage used,
        List<Failure> failures,
        @Nullable String waitKey) {
    public static final Members NONE = new Members(0, false, 0, 0, Usage.NONE, List.of(), null);

    /**
     * A child that failed. Once a wait has reported it, it stays only until the next, for a repeat of that request.
     *
     * @param run as in its {@link Lineage}
     */
    public record Failure(long job, int run, boolean seen) {}

    public Members withStatusAtLeast(int least) {
        return new Members(Math.max(status, least), parental, children, finished, used, failures, waitKey);
    }

    public Members asParental(int moreChildren) {
        return new Members(status, true, children + moreChildren, finished, used, failures, waitKey);
    }

    public Members plus(long jobs, Usage usage) {
        return new Members(status, parental, children, finished + jobs, used.plus(usage), failures, waitKey);
    }

    public Members with(Failure failure) {
        return with(Stream.concat(failures.stream(), Stream.of(failure)), waitKey);
    }

    /** A new run answers neither for the children of the last, nor for what that has dealt with. */
    Members forNewRun() {
        return failures.isEmpty()
                ? this
                : with(failures.stream().filter(failure -> failure.run() == 0 && !failure.seen()), null);
    }

    /** The failed children that no wait has reported. */
    public List<Long> unseen() {
        return failures.stream()
                .filter(failure -> !failure.seen())
                .map(Failure::job)
                .toList();
    }

    /** After a wait for some children. The failures that are then marked as seen are the ones for it to report. */
    public Members afterWait(LongPredicate awaited, @Nullable String key) {
        boolean repeated = key != null && key.equals(waitKey);
        return with(
                failures.stream()
                        .filter(failure -> repeated || !failure.seen())
                        .map(failure -> new Failure(
                                failure.job(), failure.run(), failure.seen() || awaited.test(failure.job()))),
                key);
    }

    private Members with(Stream<Failure> changed, @Nullable String key) {
        List<Failure> kept = changed.toList();
        return new Members(status, parental, children, finished, used, kept, kept.isEmpty() ? null : key);
    }
}
