package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.PreemptionLevelResolver;

/**
 * Chooses the fewest preemption victims that let one job start. Among sets of equal size, it prefers the targets that
 * come first in the list.
 *
 * <p>It first checks that the job would fit with every target gone. A greedy step then finds a set from which no victim
 * can be spared, and that bounds the size. Finally it tries all subsets in order of increasing size, and returns the
 * first that makes room. With many targets that would take too long, so after a bounded number of trials it falls back
 * on the greedy set.
 */
final class VictimSelector {
    private static final int MAX_TRIALS = 20_000;
    private static final int MAX_SUBSET_SIZE = 100;

    private final TentativePlan plan;
    private final PreemptionLevelResolver levels;
    private final Candidate candidate;
    private final List<PreemptionTarget> targets;
    private int trials;

    VictimSelector(
            TentativePlan plan, PreemptionLevelResolver levels, Candidate candidate, List<PreemptionTarget> targets) {
        this.plan = plan;
        this.levels = levels;
        this.candidate = candidate;
        this.targets = targets;
    }

    /** Returns the victims, or empty if no set is enough. It leaves the tentative plan unchanged. */
    Optional<List<PreemptionTarget>> select() {
        if (!withRollback(() -> {
            targets.forEach(target -> plan.replace(target.span(), target.spanAfter()));
            return fits();
        })) {
            return Optional.empty();
        }
        Optional<List<PreemptionTarget>> greedy = withRollback(this::greedyMinimalSet);
        int maxSize = Math.min(MAX_SUBSET_SIZE, greedy.map(List::size).orElse(targets.size()));
        for (int size = 0; size <= maxSize && trials < MAX_TRIALS + targets.size(); size++) {
            List<PreemptionTarget> chosen = new ArrayList<>();
            if (searchSubsets(chosen, 0, size)) {
                return Optional.of(chosen);
            }
        }
        return greedy;
    }

    /** Preempts every target, then restores each one that is not needed, the smallest first. */
    private Optional<List<PreemptionTarget>> greedyMinimalSet() {
        List<PreemptionTarget> taken = new ArrayList<>();
        for (PreemptionTarget target : targets) {
            if (isStillPreemptible(target)) {
                plan.replace(target.span(), target.spanAfter());
                taken.add(target);
            }
        }
        if (!fits()) {
            return Optional.empty();
        }
        Collections.reverse(taken);
        taken.sort(Comparator.comparingLong(PreemptionTarget::cpus));
        List<PreemptionTarget> needed = new ArrayList<>();
        for (PreemptionTarget target : taken) {
            int savepoint = plan.savepoint();
            plan.replace(target.spanAfter(), target.span());
            if (!fits()) {
                plan.rollBack(savepoint);
                needed.add(target);
            }
        }
        return Optional.of(needed);
    }

    private boolean searchSubsets(List<PreemptionTarget> chosen, int from, int size) {
        if (chosen.size() == size) {
            return fits();
        }
        for (int i = from; i + size - chosen.size() <= targets.size() && trials++ < MAX_TRIALS + targets.size(); i++) {
            PreemptionTarget target = targets.get(i);
            int next = i + 1;
            if (isStillPreemptible(target)) {
                chosen.add(target);
                if (withRollback(() -> {
                    plan.replace(target.span(), target.spanAfter());
                    return searchSubsets(chosen, next, size);
                })) {
                    return true;
                }
                chosen.remove(chosen.size() - 1);
            }
        }
        return false;
    }

    /** Checks the target's level again, because earlier victims may have brought its owner back under a soft limit. */
    private boolean isStillPreemptible(PreemptionTarget target) {
        return target.guest() || candidate.level().isAbove(levels.ofRunning(target.job()));
    }

    private boolean fits() {
        return plan.fit(candidate.requirements(), candidate.job()).isPresent();
    }

    private <T> T withRollback(Supplier<T> trial) {
        int savepoint = plan.savepoint();
        T result = trial.get();
        plan.rollBack(savepoint);
        return result;
    }
}
