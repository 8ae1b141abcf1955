package org.partita.core.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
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

    /** The record is stored again whenever a child ends, so it must not grow with their number. */
    public static final int MOST_LISTED = 1000;

    /**
     * A child that failed. Once a wait has reported it, it stays only until the next, for a repeat of that request.
     *
     * @param run as in its {@link Lineage}
     * @param unlisted 0, unless it stands for so many that came when the list was full, and was the first of them
     */
    public record Failure(long job, boolean array, int run, boolean seen, int unlisted) {
        public static Failure of(Job child) {
            return new Failure(
                    child.id(), child.isArray(), requireNonNull(child.lineage()).run(), false, 0);
        }

        private Failure asSeen() {
            return new Failure(job, array, run, true, 0);
        }

        private Failure standingFor(int count) {
            return count == 0 ? asSeen() : new Failure(job, array, run, false, count);
        }
    }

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
        List<Failure> all = new ArrayList<>(failures);
        List<Failure> alike =
                unseen().stream().filter(each -> each.run() == failure.run()).toList();
        alike.stream()
                .filter(each -> each.unlisted() > 0)
                .findFirst()
                .ifPresentOrElse(
                        rest -> all.set(all.indexOf(rest), rest.standingFor(rest.unlisted() + 1)),
                        () -> all.add(alike.size() < MOST_LISTED ? failure : failure.standingFor(1)));
        return with(all.stream(), waitKey);
    }

    /** A new run answers neither for the children of the last, nor for what that has dealt with. */
    Members forNewRun() {
        return failures.isEmpty()
                ? this
                : with(failures.stream().filter(failure -> failure.run() == 0 && !failure.seen()), null);
    }

    /** The failed children that no wait has reported. */
    public List<Failure> unseen() {
        return failures.stream().filter(failure -> !failure.seen()).toList();
    }

    /**
     * After a wait. The failures that are then marked as seen are the ones for it to report.
     *
     * @param named the children that it named and that have failed; absent if it was for all children
     */
    public Members afterWait(@Nullable Set<Long> named, @Nullable String key) {
        boolean repeated = key != null && key.equals(waitKey);
        long credit = named == null || repeated
                ? 0
                : named.size()
                        - failures.stream()
                                .filter(failure -> failure.unlisted() == 0 && named.contains(failure.job()))
                                .count();
        List<Failure> kept = new ArrayList<>();
        for (Failure failure : repeated ? failures : unseen()) {
            if (named == null || failure.unlisted() == 0) {
                kept.add(named == null || named.contains(failure.job()) ? failure.asSeen() : failure);
            } else {
                // Those that are not listed can only be counted off.
                int off = (int) Math.min(credit, failure.unlisted());
                credit -= off;
                kept.add(failure.standingFor(failure.unlisted() - off));
            }
        }
        return with(kept.stream(), key);
    }

    private Members with(Stream<Failure> changed, @Nullable String key) {
        List<Failure> kept = changed.toList();
        return new Members(status, parental, children, finished, used, kept, kept.isEmpty() ? null : key);
    }
}
