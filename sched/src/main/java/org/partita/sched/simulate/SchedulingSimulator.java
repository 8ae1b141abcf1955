package org.partita.sched.simulate;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleConsumer;
import org.partita.core.cluster.Sched;
import org.partita.core.error.FatalException;
import org.partita.core.fairshare.RunEndCharges;
import org.partita.core.job.Job;
import org.partita.core.job.JobOutcome;
import org.partita.core.job.JobState;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.Run;
import org.partita.core.proposal.GuestRecalls;
import org.partita.core.proposal.ProposalResult;
import org.partita.core.proposal.ProposalValidator;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.rule.OwnerLimits;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.sched.plan.Planner;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.PassContext;
import org.partita.sched.view.SchedulerView;

/**
 * A discrete event simulation that runs a scenario through the real planner, and each start through the server's own
 * validation. At each instant it applies all job ends, then all submissions, and then runs one pass for each scheduler.
 */
public final class SchedulingSimulator {
    private static final long NEVER = Long.MAX_VALUE;
    private static final String HOST = "simulator";

    /** With nothing running and no submission to come, jobs that have not started for this long never will. */
    private static final long STALL_TIMEOUT_SECONDS = Duration.ofDays(400).toSeconds();

    /**
     * While nothing happens, periodic passes are at least the idle time divided by this apart, so that simulating years
     * takes few passes.
     */
    private static final int IDLE_PERIOD_DIVISOR = 100;

    private static final int MAX_RUNS_PER_JOB = 1000;

    private final SimulationScenario scenario;
    private final List<SchedulerView> views;
    private final SimulatedLoanOffers offers;
    private final ClusterState state;
    private final Deque<SimulatedJob> arrivals;
    private final SimulatedRunEnds runEnds = new SimulatedRunEnds();
    private final Map<Long, SimulatedJobResult> results = new HashMap<>();
    private long now;
    private long lastEvent;

    private SchedulingSimulator(SimulationScenario scenario) {
        this.scenario = scenario;
        views = scenario.state()
                .scheds()
                .map(sched -> new SchedulerView(sched.name(), scenario.zone()))
                .toList();
        // Every view receives every change, so any of them can serve as the server's state.
        state = views.get(0).state();
        offers = new SimulatedLoanOffers(views);
        arrivals = new ArrayDeque<>(scenario.tasks());
        now = scenario.from();
        lastEvent = now;
    }

    /**
     * Returns the results of the jobs that ran to their end, by id.
     *
     * @param progress is given the fraction of jobs that have finished, after each instant
     */
    public static Map<Long, SimulatedJobResult> run(SimulationScenario scenario, DoubleConsumer progress) {
        return new SchedulingSimulator(scenario).run(progress);
    }

    private Map<Long, SimulatedJobResult> run(DoubleConsumer progress) {
        scenario.cluster().forEach(this::apply);
        while (now != NEVER) {
            while (runEnds.nextEnd() <= now) {
                end(state.job(runEnds.takeNextEnding()).orElseThrow());
            }
            while (nextArrival() <= now) {
                runEnds.register(arrivals.element());
                put(arrivals.remove().job());
            }
            GuestRecalls.dueEvictions(state, HOST, now).forEach(this::put);
            long nextPass = runAllPasses();
            progress.accept(
                    (double) results.size() / Math.max(1, scenario.tasks().size()));
            long nextEvent = Math.min(runEnds.nextEnd(), nextArrival());
            now = nextEvent == NEVER && now - lastEvent > STALL_TIMEOUT_SECONDS ? NEVER : Math.min(nextEvent, nextPass);
        }
        return results;
    }

    private long nextArrival() {
        return arrivals.isEmpty() ? NEVER : arrivals.element().job().submittedAt();
    }

    /** Runs a pass for each scheduler. Borrowers learn of an offer at once, so a new offer causes another round. */
    private long runAllPasses() {
        long next;
        do {
            next = NEVER;
            for (SchedulerView view : views) {
                next = Math.min(next, runPass(view));
            }
        } while (offers.checkAndClearNewOffers());
        for (Job guest : state.loans().guests()) {
            Long evictedAt = guest.activeRun().orElseThrow().recalledUntil();
            next = evictedAt != null && evictedAt > now ? Math.min(next, evictedAt) : next;
        }
        return next;
    }

    /**
     * Runs one pass. Returns when the daemon would next run a pass that could start a job, if nothing happened before
     * then.
     */
    private long runPass(SchedulerView view) {
        PassContext context = view.passContext(now);
        Sched sched = context.sched();
        if (context.classQueues().isEmpty()
                && sched.partitions().stream()
                        .noneMatch(partition -> state.lending(partition).isLendingEnabled())) {
            return NEVER;
        }
        Planner.Actions actions = Planner.planActions(context);
        offers.replace(sched.name(), actions.lending().offers());
        actions.lending()
                .recalls()
                .forEach(guest ->
                        GuestRecalls.recall(state, sched, guest, HOST, now).ifPresent(this::put));
        ProposalValidator proposalValidator = new ProposalValidator(state, sched.name(), HOST, offers::isOffered, now);
        for (FromSched.Start start : actions.starts()) {
            ProposalResult proposalResult = proposalValidator.validate(start);
            if (proposalResult instanceof ProposalResult.Accepted accepted) {
                accepted.jobs().forEach(this::put);
            } else if (proposalResult instanceof ProposalResult.Refused refused) {
                throw new FatalException("the server would refuse to start job " + start.job() + " as planned: "
                        + refused.reason().comment());
            }
        }
        updateEligibleTimeClocks(context);
        long stableUntil = Math.min(context.stableUntil(), actions.lending().stableUntil());
        if (context.classQueues().isEmpty()
                || (actions.starts().isEmpty() && !context.policy().isTimeDependent())) {
            return Math.max(now + 1, stableUntil);
        }
        long pause = Math.max(sched.settings().get(Sched.ITERATION), (now - lastEvent) / IDLE_PERIOD_DIVISOR);
        return Math.max(now + 1, Math.min(stableUntil, now + pause));
    }

    /**
     * Starts and stops the eligible_time clocks, as the server does for a published plan. Some of the pass's class
     * queues may be empty by now, since its jobs have started.
     */
    private void updateEligibleTimeClocks(PassContext context) {
        if (context.policy().isTimeDependent()) {
            for (JobClassQueue classQueue : context.classQueues()) {
                if (!classQueue.jobs().isEmpty()) {
                    boolean blocked = OwnerLimits.isBlocked(state, classQueue.first());
                    state.eligibleTimeClocks()
                            .setBlocked(classQueue.jobClass(), blocked, now)
                            .ifPresent(this::apply);
                }
            }
        }
    }

    private void end(Job job) {
        Run run = job.activeRun().orElseThrow();
        long cpus = job.request().resources().amount(BuiltInResources.NCPUS);
        long ran = run.secondsRun(now);
        boolean completed = job.state() instanceof JobState.Running;
        JobOutcome outcome = new JobOutcome(now, 0, new ResourceUsage(ran, 1000 * ran * cpus, 0, 0), null);
        RunEndCharges.changes(state, job, outcome, completed, now).forEach(this::apply);
        if (job.state() instanceof JobState.Exiting exiting && exiting.requeue()) {
            requeue(job);
            return;
        }
        apply(new Change.RemoveJob(job.id()));
        lastEvent = now;
        Job arrived = runEnds.unregister(job.id()).job();
        if (completed) {
            long ranBefore = arrived.runCount() == job.runCount()
                    ? arrived.activeRun().orElseThrow().secondsRun(scenario.from())
                    : 0;
            long waited = job.queuedSeconds(now) + run.pausedSeconds();
            results.put(job.id(), new SimulatedJobResult(run.startedAt(), now, waited, ran, cpus * (ran - ranBefore)));
        }
    }

    private void requeue(Job job) {
        if (job.runCount() >= MAX_RUNS_PER_JOB) {
            throw new FatalException("under this policy jobs preempt each other without end: one was requeued "
                    + MAX_RUNS_PER_JOB + " times");
        }
        put(job.withPendingState(now));
    }

    private void put(Job job) {
        apply(new Change.PutJob(state.eligibleTimeClocks().withUpdatedOffset(job, now)));
        runEnds.update(job, now);
        lastEvent = now;
    }

    private void apply(Change change) {
        for (SchedulerView view : views) {
            view.apply(change);
        }
    }
}
