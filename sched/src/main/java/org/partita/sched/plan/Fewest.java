package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.partita.sched.order.Levels;
import org.partita.sched.order.Turn;

/**
 * Finds the fewest victims that let one job start. Of as many, it takes those that come first among the targets. Trying
 * every set takes too long among many targets, so after a bounded search it settles for one from which none can be spared.
 */
final class Fewest {
    private static final int MOST_TRIALS = 20_000;
    private static final int MOST_TRIED_TOGETHER = 100;

    private final Sketch sketch;
    private final Levels levels;
    private final Turn turn;
    private final List<Target> targets;
    private int trials;

    Fewest(Sketch sketch, Levels levels, Turn turn, List<Target> targets) {
        this.sketch = sketch;
        this.levels = levels;
        this.turn = turn;
        this.targets = targets;
    }

    /** Leaves the sketch as it was. */
    Optional<List<Target>> find() {
        if (!trying(() -> {
            targets.forEach(target -> sketch.replace(target.span(), target.after()));
            return fits();
        })) {
            return Optional.empty();
        }
        Optional<List<Target>> lean = trying(this::lean);
        int most = Math.min(MOST_TRIED_TOGETHER, lean.map(List::size).orElse(targets.size()));
        for (int size = 0; size <= most && trials < MOST_TRIALS + targets.size(); size++) {
            List<Target> chosen = new ArrayList<>();
            if (extend(chosen, 0, size)) {
                return Optional.of(chosen);
            }
        }
        return lean;
    }

    /** Takes all, then gives back every one that is not needed, the smallest first. */
    private Optional<List<Target>> lean() {
        List<Target> taken = new ArrayList<>();
        for (Target target : targets) {
            if (isStillBelow(target)) {
                sketch.replace(target.span(), target.after());
                taken.add(target);
            }
        }
        if (!fits()) {
            return Optional.empty();
        }
        Collections.reverse(taken);
        taken.sort(Comparator.comparingLong(Target::cpus));
        List<Target> needed = new ArrayList<>();
        for (Target target : taken) {
            int mark = sketch.mark();
            sketch.replace(target.after(), target.span());
            if (!fits()) {
                sketch.rollBack(mark);
                needed.add(target);
            }
        }
        return Optional.of(needed);
    }

    private boolean extend(List<Target> chosen, int from, int size) {
        if (chosen.size() == size) {
            return fits();
        }
        for (int i = from; i + size - chosen.size() <= targets.size() && trials++ < MOST_TRIALS + targets.size(); i++) {
            Target target = targets.get(i);
            int next = i + 1;
            if (isStillBelow(target)) {
                chosen.add(target);
                if (trying(() -> {
                    sketch.replace(target.span(), target.after());
                    return extend(chosen, next, size);
                })) {
                    return true;
                }
                chosen.remove(chosen.size() - 1);
            }
        }
        return false;
    }

    /** The victims before it may have brought its owner back under a soft limit. */
    private boolean isStillBelow(Target target) {
        return target.guest() || turn.level().isAbove(levels.ofRunning(target.job()));
    }

    private boolean fits() {
        return sketch.fit(turn.ask(), turn.job()).isPresent();
    }

    private <T> T trying(Supplier<T> trial) {
        int mark = sketch.mark();
        T result = trial.get();
        sketch.rollBack(mark);
        return result;
    }
}
