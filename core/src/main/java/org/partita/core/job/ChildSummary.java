package org.partita.core.job;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a job remembers of its subjobs or children once they have finished.
 *
 * @param status for an array, 0 while no subjob has failed; otherwise 1, or 2 if a subjob could not run, as in PBS
 * @param parental whether the job has had a child, or has waited for other jobs
 * @param children how many children it has had
 * @param finished how many of its descendants have finished
 * @param used their combined usage
 * @param waitKey the idempotency key of the wait that reported the failures marked as seen
 */
public record ChildSummary(
        int status,
        boolean parental,
        int children,
        long finished,
        ResourceUsage used,
        List<FailedChild> failures,
        @Nullable String waitKey) {
    public static final ChildSummary NONE = new ChildSummary(0, false, 0, 0, ResourceUsage.NONE, List.of(), null);

    /** The record is stored again whenever a child ends, so its size must not grow with the number of children. */
    public static final int MAX_LISTED_FAILURES = 1000;

    /**
     * A child that failed. Once a wait has reported it, it is kept only until the next wait, so that a retry of that
     * request gets the same answer.
     *
     * @param run the parent's run that submitted it, as in its {@link TreePosition}
     * @param unlisted 0, unless this entry stands for that many failures that came after the list was full, of which it
     *     was the first
     */
    public record FailedChild(long job, boolean array, int run, boolean seen, int unlisted) {
        public static FailedChild of(Job child) {
            return new FailedChild(
                    child.id(), child.isArray(), requireNonNull(child.lineage()).run(), false, 0);
        }

        private FailedChild asSeen() {
            return new FailedChild(job, array, run, true, 0);
        }

        private FailedChild withUnlistedCount(int count) {
            return count == 0 ? asSeen() : new FailedChild(job, array, run, false, count);
        }
    }

    public ChildSummary withStatusAtLeast(int min) {
        return new ChildSummary(Math.max(status, min), parental, children, finished, used, failures, waitKey);
    }

    public ChildSummary asParent(int moreChildren) {
        return new ChildSummary(status, true, children + moreChildren, finished, used, failures, waitKey);
    }

    public ChildSummary plus(long jobs, ResourceUsage usage) {
        return new ChildSummary(status, parental, children, finished + jobs, used.plus(usage), failures, waitKey);
    }

    public ChildSummary with(FailedChild failedChild) {
        List<FailedChild> all = new ArrayList<>(failures);
        List<FailedChild> alike = unreportedFailures().stream()
                .filter(each -> each.run() == failedChild.run())
                .toList();
        alike.stream()
                .filter(each -> each.unlisted() > 0)
                .findFirst()
                .ifPresentOrElse(
                        rest -> all.set(all.indexOf(rest), rest.withUnlistedCount(rest.unlisted() + 1)),
                        () -> all.add(
                                alike.size() < MAX_LISTED_FAILURES ? failedChild : failedChild.withUnlistedCount(1)));
        return with(all.stream(), waitKey);
    }

    /**
     * A new run is responsible neither for the children of the previous run, nor for failures that were already
     * reported.
     */
    ChildSummary forNewRun() {
        return failures.isEmpty()
                ? this
                : with(failures.stream().filter(failedChild -> failedChild.run() == 0 && !failedChild.seen()), null);
    }

    /** The failed children that no wait has reported. */
    public List<FailedChild> unreportedFailures() {
        return failures.stream().filter(failedChild -> !failedChild.seen()).toList();
    }

    /**
     * Updates the failures after a wait. Those that are then marked as seen are the ones for the wait to report.
     *
     * @param named the failed children that the wait named; absent if it was for all children
     */
    public ChildSummary afterWait(@Nullable Set<Long> named, @Nullable String key) {
        boolean repeated = key != null && key.equals(waitKey);
        long credit = named == null || repeated
                ? 0
                : named.size()
                        - failures.stream()
                                .filter(failedChild -> failedChild.unlisted() == 0 && named.contains(failedChild.job()))
                                .count();
        List<FailedChild> kept = new ArrayList<>();
        for (FailedChild failedChild : repeated ? failures : unreportedFailures()) {
            if (named == null || failedChild.unlisted() == 0) {
                kept.add(named == null || named.contains(failedChild.job()) ? failedChild.asSeen() : failedChild);
            } else {
                // Unlisted failures cannot be identified, so their count is just reduced.
                int off = (int) Math.min(credit, failedChild.unlisted());
                credit -= off;
                kept.add(failedChild.withUnlistedCount(failedChild.unlisted() - off));
            }
        }
        return with(kept.stream(), key);
    }

    private ChildSummary with(Stream<FailedChild> changed, @Nullable String key) {
        List<FailedChild> kept = changed.toList();
        return new ChildSummary(status, parental, children, finished, used, kept, kept.isEmpty() ? null : key);
    }
}
