package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Value;
import org.partita.core.wire.FromSched;
import org.partita.sched.order.Level;
import org.partita.sched.order.Levels;
import org.partita.sched.order.Turn;
import org.partita.sched.place.Demand;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;

/** Makes room for a job by preempting jobs of lower levels. */
final class Preemptor {
    private record Attempt(Demand demand, Window window, Level level, Optional<Value> targets, OptionalLong tree) {}

    private final Board board;
    private final Sketch sketch;
    private final Levels levels;
    private final Set<Attempt> failed = new HashSet<>();
    private final Set<Long> awaiting = new HashSet<>();
    private final Set<Long> taken = new HashSet<>();
    private final Consumer<Job> suspended;
    private @Nullable Targets targets;

    /** The consumer hears of each victim that is suspended. */
    Preemptor(Board board, Sketch sketch, Levels levels, Consumer<Job> suspended) {
        this.suspended = suspended;
        this.board = board;
        this.sketch = sketch;
        this.levels = levels;
    }

    /** Returns whether the job has started. If some of its victims have to end first, it {@link #awaitsVictims}. */
    boolean start(Turn turn) {
        Ask ask = turn.ask();
        if (!levels.mayPreempt(turn.level()) || !sketch.isInTime(ask)) {
            return false;
        }
        Attempt attempt = new Attempt(
                ask.demand(),
                sketch.contestedBy(ask.length()),
                turn.level(),
                Optional.ofNullable(turn.job().request().resources().get(BuiltIn.PREEMPT_TARGETS)),
                Targets.treeOf(turn.job()));
        if (failed.contains(attempt)) {
            return false;
        }
        targets = targets == null ? new Targets(board, levels, this::hasTaken) : targets;
        Optional<List<Target>> victims = choose(turn, targets);
        if (victims.isEmpty()) {
            failed.add(attempt);
            return false;
        }

        return preempt(turn, victims.get());
    }

    /** Starts a job as if its victims were gone at once, and returns whether there are enough of them. */
    boolean startAtOnce(Turn turn) {
        Optional<List<Target>> victims = levels.mayPreempt(turn.level())
                ? choose(turn, new Targets(board, levels, this::hasTaken))
                : Optional.empty();
        victims.ifPresent(chosen -> sketch.start(turn, fitWithout(chosen, turn), named(chosen)));
        return victims.isPresent();
    }

    boolean awaitsVictims(Turn turn) {
        return awaiting.contains(turn.job().id());
    }

    /** Whether this pass counts on a job's room already. */
    boolean hasTaken(Job job) {
        return taken.contains(job.id());
    }

    /** Resumes a suspended job by suspending later ones that have taken its room, and returns whether it has. */
    boolean takeRoomBack(Turn turn) {
        if (!board.policy().preemption().enabled() || board.now() < RunClaim.takesRoomBackAt(turn.job())) {
            return false;
        }
        List<Target> later = Targets.inTheRoomOf(board, levels, turn).stream()
                .filter(target -> !hasTaken(target.job()))
                .toList();
        return choose(turn.at(Level.ABOVE_ALL), later)
                .filter(victims -> preempt(turn, victims))
                .isPresent();
    }

    /** A victim gets its next method only where suspensions free too little. */
    private Optional<List<Target>> choose(Turn turn, Targets among) {
        return choose(turn, among.of(turn, false))
                .or(() -> among.keepAnything()
                        ? choose(turn, among.of(turn, true)).map(victims -> softened(turn, victims))
                        : Optional.empty());
    }

    private List<Target> softened(Turn turn, List<Target> victims) {
        int mark = sketch.mark();
        victims.forEach(target -> sketch.replace(target.span(), target.after()));
        List<Target> mildest = new ArrayList<>();
        for (Target target : victims) {
            Target milder = target.job().isSuspended() ? null : target.milder();
            int before = sketch.mark();
            if (milder != null) {
                sketch.replace(null, milder.after());
            }
            if (milder != null && sketch.fit(turn.ask(), turn.job()).isPresent()) {
                mildest.add(milder);
            } else {
                sketch.rollBack(before);
                mildest.add(target);
            }
        }
        sketch.rollBack(mark);
        return mildest;
    }

    /** Jobs that are leaving anyway are counted on first, and only as far as they are needed. */
    private Optional<List<Target>> choose(Turn turn, List<Target> candidates) {
        List<Target> leaving = candidates.stream().filter(Target::isLeaving).toList();
        List<Target> staying =
                candidates.stream().filter(target -> !target.isLeaving()).toList();
        return candidates.isEmpty()
                ? Optional.empty()
                : fewestBeside(leaving, turn, staying)
                        .flatMap(victims -> fewestBeside(victims, turn, leaving)
                                .map(needed -> Stream.concat(victims.stream(), needed.stream())
                                        .toList()));
    }

    private Optional<List<Target>> fewestBeside(List<Target> gone, Turn turn, List<Target> candidates) {
        int mark = sketch.mark();
        gone.forEach(target -> sketch.replace(target.span(), target.after()));
        Optional<List<Target>> found = new Fewest(sketch, levels, turn, candidates).find();
        sketch.rollBack(mark);
        return found;
    }

    private Sketch.Fit fitWithout(List<Target> victims, Turn turn) {
        victims.forEach(target -> sketch.replace(target.span(), target.after()));
        return sketch.fit(turn.ask(), turn.job()).orElseThrow();
    }

    private static List<FromSched.Victim> named(List<Target> victims) {
        return victims.stream().map(Target::victim).distinct().toList();
    }

    private boolean preempt(Turn turn, List<Target> victims) {
        List<FromSched.Victim> named = named(victims);
        victims.forEach(target -> taken.add(target.job().id()));
        int mark = sketch.mark();
        Sketch.Fit fit = fitWithout(victims, turn);
        if (victims.stream().noneMatch(Target::ends)) {
            sketch.start(turn, fit, named);
            victims.forEach(target -> suspended.accept(target.job()));
            return true;
        }
        sketch.rollBack(mark);
        if (victims.stream().anyMatch(target -> target.ends() && !target.isLeaving())) {
            sketch.propose(turn, fit, named);
        }
        // They hold their room for now, and the job is booked for the moment after.
        victims.stream()
                .filter(target -> !target.guest())
                .forEach(target -> sketch.replace(
                        target.span(),
                        new Span(
                                target.job().id(),
                                Window.fromNowUntil(board.now()),
                                true,
                                target.span().claims())));

        awaiting.add(turn.job().id());
        return false;
    }
}
