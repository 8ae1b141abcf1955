package org.partita.sched.simulate;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Fatal;
import org.partita.core.fairshare.RunEnd;
import org.partita.core.fit.OwnLimits;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Run;
import org.partita.core.job.Usage;
import org.partita.core.proposal.Judge;
import org.partita.core.proposal.Recalls;
import org.partita.core.proposal.Ruling;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.EligibleTimeClocks;
import org.partita.core.wire.FromSched;
import org.partita.sched.plan.Planner;
import org.partita.sched.view.Board;
import org.partita.sched.view.View;

/**
 * Runs a scenario through the planner, and each start through the server's own ruling. At each instant it applies all
 * ends, then all submissions, and then runs one pass for each scheduler.
 */
public final class Simulation {
    private static final long NEVER = Long.MAX_VALUE;
    private static final String HOST = "simulator";

    /** With nothing running and nothing to come, jobs that have not started for this long never will. */
    private static final long PATIENCE = Duration.ofDays(400).toSeconds();

    /** The timed passes of a lull are at least this fraction of it apart, so that years cost few of them. */
    private static final int LULL_DIVISOR = 100;

    private static final int MOST_RUNS_OF_A_JOB = 1000;

    private final Scenario scenario;
    private final List<View> views;
    private final Offers offers;
    private final ClusterState state;
    private final Deque<Task> toCome;
    private final Machines machines = new Machines();
    private final Map<Long, Fate> fates = new HashMap<>();
    private long now;
    private long lastEvent;

    private Simulation(Scenario scenario) {
        this.scenario = scenario;
        views = scenario.state()
                .scheds()
                .map(sched -> new View(sched.name(), scenario.zone()))
                .toList();
        // Every view hears of every change, so any of them can stand for the server's state.
        state = views.get(0).state();
        offers = new Offers(views);
        toCome = new ArrayDeque<>(scenario.tasks());
        now = scenario.from();
        lastEvent = now;
    }

    /**
     * Returns the fates of the jobs that ran to their end, by id.
     *
     * @param progress hears after each instant what fraction of the jobs have
     */
    public static Map<Long, Fate> run(Scenario scenario, DoubleConsumer progress) {
        return new Simulation(scenario).run(progress);
    }

    private Map<Long, Fate> run(DoubleConsumer progress) {
        scenario.cluster().forEach(this::apply);
        while (now != NEVER) {
            while (machines.nextEnd() <= now) {
                end(state.job(machines.takeNext()).orElseThrow());
            }
            while (nextArrival() <= now) {
                machines.expect(toCome.element());
                put(toCome.remove().job());
            }
            Recalls.evictions(state, HOST, now).forEach(this::put);
            long nextPass = passes();
            progress.accept((double) fates.size() / Math.max(1, scenario.tasks().size()));
            long nextEvent = Math.min(machines.nextEnd(), nextArrival());
            now = nextEvent == NEVER && now - lastEvent > PATIENCE ? NEVER : Math.min(nextEvent, nextPass);
        }
        return fates;
    }

    private long nextArrival() {
        return toCome.isEmpty() ? NEVER : toCome.element().job().submittedAt();
    }

    /** Borrowers hear of an offer at once, so a new one calls for another round. */
    private long passes() {
        long next;
        do {
            next = NEVER;
            for (View view : views) {
                next = Math.min(next, pass(view));
            }
        } while (offers.haveGrown());
        for (Job guest : state.loans().guests()) {
            Long evictedAt = guest.activeRun().orElseThrow().recalledUntil();
            next = evictedAt != null && evictedAt > now ? Math.min(next, evictedAt) : next;
        }
        return next;
    }

    /** Returns when the daemon would next run one that could start a job, if nothing happened before. */
    private long pass(View view) {
        Board board = view.board(now);
        Sched sched = board.sched();
        if (board.lines().isEmpty()
                && sched.partitions().stream()
                        .noneMatch(partition -> state.lending(partition).lends())) {
            return NEVER;
        }
        Planner.Moves moves = Planner.moves(board);
        offers.replace(sched.name(), moves.lent().offers());
        moves.lent()
                .recalls()
                .forEach(guest -> Recalls.recall(state, sched, guest, HOST, now).ifPresent(this::put));
        Judge judge = new Judge(state, sched.name(), HOST, offers::has, now);
        for (FromSched.Start start : moves.starts()) {
            Ruling ruling = judge.ruleOn(start);
            if (ruling instanceof Ruling.Granted granted) {
                granted.jobs().forEach(this::put);
            } else if (ruling instanceof Ruling.Refused refused) {
                throw new Fatal("the server would refuse to start job " + start.job() + " as planned: "
                        + refused.reason().comment());
            }
        }
        setClocks(board);
        long steadyUntil = Math.min(board.steadyUntil(), moves.lent().steadyUntil());
        if (board.lines().isEmpty()
                || (moves.starts().isEmpty() && !board.policy().driftsWithTime())) {
            return Math.max(now + 1, steadyUntil);
        }
        long pause = Math.max(sched.settings().get(Sched.ITERATION), (now - lastEvent) / LULL_DIVISOR);
        return Math.max(now + 1, Math.min(steadyUntil, now + pause));
    }

    /** As the server does with a published plan. A pass's lines are out of date once its jobs have started. */
    private void setClocks(Board board) {
        if (board.policy().driftsWithTime()) {
            EligibleTimeClocks accruals = state.accruals();
            board.lines().stream()
                    .filter(line -> !line.jobs().isEmpty())
                    .flatMap(line ->
                            accruals.set(line.jobClass(), OwnLimits.holdBack(state, line.first()), now).stream())
                    .forEach(this::apply);
        }
    }

    private void end(Job job) {
        Run run = job.activeRun().orElseThrow();
        long cpus = job.request().resources().amount(BuiltIn.NCPUS);
        long ran = run.secondsRun(now);
        boolean completed = job.state() instanceof JobState.Running;
        Outcome outcome = new Outcome(now, 0, new Usage(ran, 1000 * ran * cpus, 0, 0), null);
        RunEnd.changes(state, job, outcome, completed, now).forEach(this::apply);
        if (job.state() instanceof JobState.Exiting exiting && exiting.requeue()) {
            requeue(job);
            return;
        }
        apply(new Change.RemoveJob(job.id()));
        lastEvent = now;
        Job arrived = machines.forget(job.id()).job();
        if (completed) {
            long ranBefore = arrived.runCount() == job.runCount()
                    ? arrived.activeRun().orElseThrow().secondsRun(scenario.from())
                    : 0;
            long waited = job.queuedSeconds(now) + run.pausedSeconds();
            fates.put(job.id(), new Fate(run.startedAt(), now, waited, ran, cpus * (ran - ranBefore)));
        }
    }

    private void requeue(Job job) {
        if (job.runCount() >= MOST_RUNS_OF_A_JOB) {
            throw new Fatal("under this policy jobs preempt each other without end: one was requeued "
                    + MOST_RUNS_OF_A_JOB + " times");
        }
        put(job.pending(now));
    }

    private void put(Job job) {
        apply(new Change.PutJob(state.accruals().carriedOver(job, now)));
        machines.follow(job, now);
        lastEvent = now;
    }

    private void apply(Change change) {
        for (View view : views) {
            view.apply(change);
        }
    }
}
