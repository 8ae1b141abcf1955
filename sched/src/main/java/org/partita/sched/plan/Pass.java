package org.partita.sched.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.fit.UnreadableFit;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.proposal.Judge;
import org.partita.core.wire.FromSched;
import org.partita.sched.order.Lineup;
import org.partita.sched.order.Ranking;
import org.partita.sched.order.Turn;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Board;
import org.partita.sched.view.Line;

/**
 * Takes jobs in order. Each starts if it fits around the reservations and the top jobs so far, wakes nodes or takes back lent ones,
 * preempts or borrows, in that order; else it becomes a top job while the depth allows. Closing it takes its marks off the timeline.
 */
public final class Pass implements AutoCloseable {
    private final Board board;
    private final List<Gate> gates;
    private final boolean booksAll;
    private final Sketch sketch;
    private final Ranking ranking;
    private final Lineup lineup;
    private final Depths depths;
    private final Preemptor preemptor;
    private final SuspendedJobPlanner resumptions;
    private final Waits waits;
    private final boolean hasGuests;
    private final boolean hasSleepers;
    private final WaitersHold waitersHold;
    private final Thrift thrift;
    private int dealt;

    private Pass(Board board, List<Gate> gates, boolean booksAll) {
        this.board = board;
        this.gates = Stream.concat(gates.stream(), Stream.of(new ArrayCaps(board.state())))
                .toList();
        this.booksAll = booksAll;
        sketch = new Sketch(board);
        ranking = new Ranking(board);
        lineup = new Lineup(board.lines(), ranking);
        depths = new Depths(board);
        resumptions = new SuspendedJobPlanner(board, sketch, ranking);
        preemptor = new Preemptor(board, sketch, ranking.levels(), resumptions::suspended);
        waits = new Waits(board, sketch);
        waitersHold = new WaitersHold(board, sketch);
        thrift = new Thrift(board, ranking.purses(), sketch);
        hasGuests = !board.guests().isEmpty();
        hasSleepers = board.timeline().fleet().hasSleepers();
    }

    public static Pass of(Board board, List<Gate> gates) {
        return new Pass(board, gates, false);
    }

    /** A pass that plans every job that can start some time, which is how a job far down the line gets an estimate. */
    public static Pass booksAll(Board board) {
        return new Pass(board, List.of(), true);
    }

    /** Deals with jobs until one passes the test or none is left. It can be called again to go on. */
    public void runUntil(Predicate<Turn> stop) {
        while (!lineup.isEmpty() && !stop.test(lineup.first())) {
            deal(lineup.first());
        }
    }

    public Sketch sketch() {
        return sketch;
    }

    public Decision decision() {
        lineup.unreached().forEach(line -> waits.because(line, Obstacle.NOT_YET_CONSIDERED.reason()));
        return waits.explain(lineup.isEmpty(), dealt, lent());
    }

    /** For when it has dealt with its jobs. */
    public Lent lent() {
        return Lender.after(board, sketch);
    }

    /** Hands over, without dealing with them, the jobs before one that passes the test and that could start some time. */
    public void skipUntil(Predicate<Turn> stop, ObjIntConsumer<Turn> skipped) {
        while (!lineup.isEmpty() && !stop.test(lineup.first())) {
            if (forecloses(lineup.first()).isPresent()) {
                lineup.dropClass();
            } else {
                skipped.accept(lineup.first(), lineup.skip());
            }
        }
    }

    /** A turn for any job of this scheduler's, in line or not. */
    public Optional<Turn> turnOf(Job job) {
        return Line.alone(job, board.asks()).map(line -> ranking.turn(line, job));
    }

    /** Whether a job would start, without preempting, if its turn were now. */
    public boolean wouldStart(Job job) {
        return turnOf(job)
                .flatMap(turn -> thrift.of(turn).turn())
                .filter(turn -> barred(turn).or(() -> paused(turn)).isEmpty() && !depths.halts(turn.ask()))
                .flatMap(turn -> sketch.fit(turn.ask(), turn.job())
                        .or(() -> turn.ask().onLoan().flatMap(ask -> sketch.fit(ask, turn.job()))))
                .isPresent();
    }

    /** Why no amount of waiting will let a job start. */
    public Optional<Reason> forecloses(Turn turn) {
        return barred(turn).or(() -> hopeless(turn.ask()));
    }

    /** A job's first slot around what is planned. Under strict order without backfilling, it comes after all of that. */
    public Optional<EarliestFit.Slot> earliest(Turn turn) {
        return sketch.earliest(turn, depths.halts(turn.ask()));
    }

    boolean hasAllTopJobs() {
        return depths.areTaken() || isHalted();
    }

    boolean isHalted() {
        return depths.haltsAll() && board.state().serverTally().inState('S') == 0;
    }

    @Override
    public void close() {
        sketch.close();
    }

    private void deal(Turn whole) {
        dealt++;
        resumptions.bookVictimsBefore(whole);
        if (preemptor.hasTaken(whole.job())) {
            lineup.dropClass();
            return;
        }
        Thrift.Means means = thrift.of(whole);
        Turn turn = means.turn().orElse(whole);
        Ask ask = turn.ask();
        Optional<Reason> reason = barred(turn)
                .or(() -> booksAll ? Optional.empty() : paused(turn))
                .or(() -> means.lack().filter(lack -> means.turn().isEmpty()));
        if (reason.isEmpty() && !depths.halts(ask) && findsRoom(turn)) {
            return;
        }
        reason = reason.or(() -> takesNoSlot(ask)
                .map(cause ->
                        means.lack().filter(lack -> hopeless(ask).isPresent()).orElse(cause)));
        if (reason.isPresent() && !preemptor.awaitsVictims(turn)) {
            waits.because(turn, reason.get());
            lineup.dropClass();
        } else {
            means.lack().ifPresent(lack -> waits.forCheaperRoom(turn, lack));
            block(turn);
        }
    }

    /** Starts a job, or books it for the moment when the guests in its way have gone and its nodes are awake. */
    private boolean findsRoom(Turn turn) {
        Ask ask = turn.ask();
        boolean started = sketch.start(turn, ask)
                || resumptions.startBesideReservation(turn)
                || (resumptions.mustKeepRoom(turn) && preemptor.takeRoomBack(turn));
        if (!started && reclaims(turn, ask)) {
            return true;
        }
        if (!started && ask.reservation().isEmpty()) {
            started = preemptor.start(turn);
            Optional<Ask> wider = started || preemptor.awaitsVictims(turn) ? Optional.empty() : ask.onLoan();
            if (wider.isPresent()) {
                started = sketch.start(turn, wider.get());
                if (!started && reclaims(turn, wider.get())) {
                    return true;
                }
            }
        }
        if (started) {
            FromSched.Start start = sketch.starts().get(sketch.starts().size() - 1);
            count(Judge.fitted(turn.job(), start.walltime()).orElse(turn.job()), start.nodes());
            lineup.started(charge(turn.job(), start.nodes()));
        }
        return started;
    }

    private void count(Job job, List<String> nodes) {
        gates.forEach(gate -> gate.started(job));
        ranking.purses().started(job, charge(job, nodes));
    }

    /** It is worked out only where a budget or fairshare asks. */
    private Supplier<ChargeBasis> charge(Job job, List<String> nodes) {
        return () ->
                job.activeRun().map(run -> run.placement().chargedFor()).orElseGet(() -> thrift.chargeOn(job, nodes));
    }

    private boolean reclaims(Turn turn, Ask ask) {
        Optional<EarliestFit.Slot> slot =
                hasSleepers || (hasGuests && ask.reservation().isEmpty()) ? sketch.inAMoment(ask) : Optional.empty();
        if (slot.isPresent()) {
            sketch.book(turn, slot.get());
            boolean wakes =
                    slot.get().assignment().claims().sleepers().findAny().isPresent();
            waits.forAMoment(turn, wakes ? Obstacle.AWAITS_WAKING : Obstacle.AWAITS_GUESTS);
            // Else nodes would be woken for more jobs than the gates and budgets let start.
            List<String> nodes = slot.get().assignment().nodes();
            count(turn.job(), nodes);
            lineup.booked(charge(turn.job(), nodes), true);
        }
        return slot.isPresent();
    }

    /** Why a job that cannot start is no top job either, the most lasting cause first. */
    private Optional<Reason> takesNoSlot(Ask ask) {
        if (ask.resumes().isPresent()) {
            return booksAll ? Optional.empty() : waitersHold.bars(ask);
        }
        Optional<Reason> hopeless = hopeless(ask);
        if (booksAll || hopeless.filter(Reason.Never.class::isInstance).isPresent()) {
            return hopeless;
        }
        return ask.demand()
                .overLimit()
                .or(() -> hopeless)
                .or(() -> waitersHold.bars(ask))
                .or(() -> depths.halts(ask) ? Optional.of(Obstacle.STRICT_ORDER.reason()) : Optional.empty());
    }

    /** For a job that only lacks room. If it cannot be a top job, the rest of its class would fare no better. */
    private void block(Turn turn) {
        Ask ask = turn.ask();
        waits.forRoom(turn);
        if (resumptions.mustKeepRoom(turn) && !preemptor.awaitsVictims(turn)) {
            resumptions.keepRoom(turn);
            lineup.dropClass();
            return;
        }
        if (ask.reservation().isPresent() && !booksAll) {
            // Its room is kept already, so it neither needs a slot nor holds up the jobs of other queues.
            lineup.dropClass();
            return;
        }
        boolean awaitsVictims = preemptor.awaitsVictims(turn);
        boolean beyondDepth = booksAll || awaitsVictims;
        Optional<EarliestFit.Slot> slot = beyondDepth || depths.hasSlotFor(ask) ? earliest(turn) : Optional.empty();
        slot.ifPresent(found -> sketch.book(turn, found));
        if (awaitsVictims) {
            waits.forAMoment(turn, Obstacle.AWAITS_VICTIMS);
        }
        if (slot.isEmpty()) {
            depths.blocked(ask);
            lineup.dropClass();
        } else if (booksAll) {
            depths.blocked(ask);
            lineup.started(charge(turn.job(), slot.get().assignment().nodes()));
        } else {
            if (!beyondDepth) {
                depths.take(ask);
            }
            // An array takes one slot. Its other subjobs are no smaller, so none of them could start now.
            lineup.booked(
                    charge(turn.job(), slot.get().assignment().nodes()),
                    beyondDepth || !turn.job().isSubjob());
        }
        if (depths.areTaken()) {
            lineup.backfill();
        }
    }

    /** What only an admin or the job's owner can change. */
    private Optional<Reason> barred(Turn turn) {
        if (turn.job().isPending()
                && (!turn.ask().queue().isStarted() || turn.ask().cutOff() <= board.now())) {
            return Optional.of(Obstacle.QUEUE_STOPPED.reason());
        }
        return (turn.job().isPending() ? UnreadableFit.ofStart(board.state(), turn.job()) : Optional.<Reason>empty())
                .or(() -> turn.ask()
                        .never()
                        .map(never -> UnreadableFit.ofNodesFor(board.state(), turn.job())
                                .orElse(never)))
                .or(() -> ranking.excludes(turn));
    }

    /** What passes by itself. */
    private Optional<Reason> paused(Turn turn) {
        for (Gate gate : gates) {
            Optional<Reason> reason = gate.bars(turn.line());
            if (reason.isPresent()) {
                return reason;
            }
        }
        return turn.ask().hours().closedAt(board.now()).map(Obstacle::reason);
    }

    private Optional<Reason> hopeless(Ask ask) {
        Optional<Reason> reason = board.asks()
                .prospects()
                .hopeless(ask.queue(), ask.demand())
                .map(own -> ask.borrowing().isPresent() ? Obstacle.AWAITS_LOAN.reason() : own);
        return reason.or(() ->
                ask.hours().firstStart(board.now(), ask.length().atMost()).isPresent()
                        ? Optional.empty()
                        : Optional.of(ask.hours()
                                .closedAt(board.now())
                                .orElseGet(() -> ask.hours().boundaryAfter(board.now()))
                                .reason()));
    }
}
