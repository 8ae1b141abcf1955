package org.partita.sched.plan;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.stream.Stream;
import org.partita.core.cluster.Node;
import org.partita.core.fit.ResumeCheck;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.sched.order.Ranking;
import org.partita.sched.order.Turn;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.timeline.Length;
import org.partita.sched.timeline.Span;
import org.partita.sched.timeline.Window;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/** Keeps the {@link RunClaim} of suspended jobs during one pass, those that the pass itself suspends included. */
final class SuspendedJobPlanner {
    private final Board board;
    private final Sketch sketch;
    private final Ranking ranking;
    private final PriorityQueue<Turn> victims = new PriorityQueue<>(Comparator.comparing(Turn::level));
    private final Set<String> hostsStartedOn = new HashSet<>();
    private int startsSeen;

    SuspendedJobPlanner(Board board, Sketch sketch, Ranking ranking) {
        this.board = board;
        this.sketch = sketch;
        this.ranking = ranking;
    }

    /** Takes a running job that the pass has just suspended. */
    void suspended(Job job) {
        if (board.policy().preemption().booksSuspended()) {
            Run run = job.activeRun().orElseThrow();
            Job victim = job.withRun(
                    run.suspended(board.now(), board.state().server().keptOnSuspend(run)));
            Line.alone(victim, board.asks())
                    .filter(line -> line.ask().never().isEmpty())
                    .ifPresent(line -> victims.add(ranking.turn(line, victim)));
        }
    }

    /** Whether a job that lacks room is suspended, and is planned for whatever backfill_depth says. */
    boolean mustKeepRoom(Turn turn) {
        return turn.ask().resumes().isPresent()
                && (turn.job().waitPhase() == Run.Wait.OVER
                        || board.policy().preemption().booksSuspended());
    }

    /** Books the victims that would have had their turn before this one, had they been suspended already. */
    void bookVictimsBefore(Turn turn) {
        while (!victims.isEmpty() && !turn.level().isAbove(victims.element().level())) {
            keepRoom(victims.remove());
        }
    }

    /** Resumes a job in what a running reservation leaves unused, which the timeline shows as taken. */
    boolean startBesideReservation(Turn turn) {
        Assignment same = turn.ask().resumes().orElse(null);
        if (same == null
                || board.state().reservations().running().isEmpty()
                || ResumeCheck.check(board.state(), turn.job(), board.now()).isPresent()) {
            return false;
        }
        // That check knows nothing of this pass. Its starts bring on another.
        for (; startsSeen < sketch.starts().size(); startsSeen++) {
            hostsOf(sketch.starts().get(startsSeen).nodes()).forEach(hostsStartedOn::add);
        }
        if (hostsOf(same.nodes()).anyMatch(hostsStartedOn::contains)) {
            return false;
        }
        sketch.start(turn, new Sketch.Fit(same, turn.ask().length()), List.of());
        return true;
    }

    /**
     * Books a suspended job for the first moment with room, whatever is planned for later. Where that moment is no use,
     * as on an offline node or among a reservation's jobs, nothing else may start in its room from now on.
     */
    void keepRoom(Turn turn) {
        Ask ask = turn.ask();
        Assignment same = ask.resumes().orElseThrow();
        Optional<EarliestFit.Slot> first = ask.reservation().isPresent()
                        || RunClaim.goesBeforeReservation(board.state(), turn.job(), board.now())
                ? Optional.empty()
                : EarliestFit.after(board.now(), board.timeline(), ask.demand(), Length.exactly(1), ask.hours());
        if (first.isPresent()) {
            long from = first.get().window().from();
            sketch.book(
                    turn,
                    new EarliestFit.Slot(
                            new Window(from, from + sketch.safeLength(ask).seconds()),
                            first.get().startIsKnown(),
                            same));
        } else if (sketch.areUp(same) && !RunClaim.stepsAside(board.state(), turn.job(), board.now())) {
            sketch.replace(
                    null,
                    new Span(
                            turn.job().id(),
                            Window.fromNowUntil(board.now() + ask.length().seconds()),
                            ask.length().known(),
                            same.claims()));
        }
    }

    private Stream<String> hostsOf(List<String> nodes) {
        return nodes.stream().flatMap(node -> board.state().node(node).stream()).map(Node::host);
    }
}
