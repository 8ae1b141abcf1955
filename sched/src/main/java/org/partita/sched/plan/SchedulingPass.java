package org.partita.sched.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.proposal.ProposalValidator;
import org.partita.core.rule.StartGate;
import org.partita.core.wire.FromSched;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.CandidateQueue;
import org.partita.sched.order.JobRanking;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.plan.StartStrategy.Outcome;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.PassContext;

/**
 * One scheduling cycle. It takes the waiting jobs in order. A job that {@link PassGates} let through is tried with each
 * {@link StartStrategy}, and if none starts it, it goes to the {@link TopJobPlanner}. When a job can neither start nor
 * be booked, the rest of its class is skipped.
 *
 * <p>Starts and bookings are tentative spans on the timeline. Closing the pass removes them.
 */
public final class SchedulingPass implements AutoCloseable {
    private final PassContext context;
    private final TentativePlan plan;
    private final JobRanking ranking;
    private final CandidateQueue candidates;
    private final BackfillDepths depths;
    private final SuspendedJobPlanner suspendedJobs;
    private final Preemptor preemptor;
    private final WaitReasonCollector waitReasons;
    private final PassGates gates;
    private final StartStrategy strategies;
    private final TopJobPlanner topJobs;
    private int jobsConsidered;

    private SchedulingPass(PassContext context, List<StartGate> daemonGates, boolean planAllJobs) {
        this.context = context;
        plan = new TentativePlan(context);
        ranking = new JobRanking(context);
        candidates = new CandidateQueue(context.classQueues(), ranking);
        depths = new BackfillDepths(context);
        suspendedJobs = new SuspendedJobPlanner(context, plan, ranking);
        preemptor = new Preemptor(context, plan, ranking.levels(), suspendedJobs::addVictim);
        waitReasons = new WaitReasonCollector(context, plan);
        gates = new PassGates(context, ranking, plan, daemonGates, planAllJobs);
        StartStrategy freeNodes = new FreeNodesStrategy(plan);
        StartStrategy recallOrWake = new RecallOrWakeStrategy(context, plan, waitReasons);
        strategies = StartStrategy.firstOf(
                freeNodes,
                new ResumeStrategy(context, plan, suspendedJobs, preemptor),
                recallOrWake,
                preemptor,
                new BorrowStrategy(preemptor, StartStrategy.firstOf(freeNodes, recallOrWake)));
        WaitingParentCheck waitingParents = new WaitingParentCheck(context, plan);
        topJobs = new TopJobPlanner(
                context, plan, candidates, depths, preemptor, suspendedJobs, waitingParents, waitReasons, planAllJobs);
    }

    /** Takes the gates that only the daemon knows of, such as dynamic resources. */
    public static SchedulingPass of(PassContext context, List<StartGate> daemonGates) {
        return new SchedulingPass(context, daemonGates, false);
    }

    /**
     * Creates a pass that books every job that can ever start, whatever the backfill depth. This is how a job far down
     * the queue gets an estimate.
     */
    public static SchedulingPass planAllJobs(PassContext context) {
        return new SchedulingPass(context, List.of(), true);
    }

    /** Considers jobs until one matches the predicate or none is left. It can be called again to continue. */
    public void runUntil(Predicate<Candidate> stop) {
        while (!candidates.isEmpty() && !stop.test(candidates.peek())) {
            consider(candidates.peek());
        }
    }

    public TentativePlan plan() {
        return plan;
    }

    public PassResult result() {
        candidates
                .unreachedClasses()
                .forEach(classQueue -> waitReasons.setReason(classQueue, ReasonCode.NOT_YET_CONSIDERED.reason()));
        return waitReasons.buildResult(candidates.isEmpty(), jobsConsidered, planLending());
    }

    /** Decides the offers and recalls. Call this after the pass has considered its jobs. */
    public LendingDecision planLending() {
        return LendingPlanner.planLending(context, plan);
    }

    /**
     * Skips jobs, without planning them, until one matches the predicate. The skipped jobs that could ever start are
     * reported to the consumer.
     */
    public void skipUntil(Predicate<Candidate> stop, ObjIntConsumer<Candidate> skipped) {
        while (!candidates.isEmpty() && !stop.test(candidates.peek())) {
            if (whyNeverStarts(candidates.peek()).isPresent()) {
                candidates.skipClass();
            } else {
                skipped.accept(candidates.peek(), candidates.skip());
            }
        }
    }

    /** Makes a candidate for any job that this scheduler serves, whether or not it is queued. */
    public Optional<Candidate> candidateFor(Job job) {
        return JobClassQueue.ofSingleJob(job, context.resolver()::resolve)
                .map(classQueue -> ranking.candidateFor(classQueue, job));
    }

    /** Returns whether a job would start, without preempting, if it were considered next. */
    public boolean wouldStart(Job job) {
        return candidateFor(job)
                .map(gates::check)
                .filter(verdict -> verdict.block().isEmpty())
                .map(PassGates.Verdict::candidate)
                .filter(candidate -> !depths.isHalted(candidate.requirements()))
                .flatMap(plan::fitOrBorrow)
                .isPresent();
    }

    /** Why no amount of waiting will let a job start. */
    public Optional<Reason> whyNeverStarts(Candidate candidate) {
        return gates.lastingBlock(candidate).or(() -> topJobs.whyInfeasible(candidate.requirements()));
    }

    public Optional<EarliestFit.TimeSlot> earliestSlot(Candidate candidate) {
        return topJobs.earliestSlot(candidate);
    }

    boolean hasAllTopJobs() {
        return depths.isExhausted() || isHalted();
    }

    boolean isHalted() {
        return depths.isAllHalted() && context.state().serverTotals().inState('S') == 0;
    }

    @Override
    public void close() {
        plan.close();
    }

    private void consider(Candidate unrestricted) {
        jobsConsidered++;
        suspendedJobs.bookVictimsBefore(unrestricted);
        if (preemptor.hasPreempted(unrestricted.job())) {
            candidates.skipClass();
            return;
        }
        PassGates.Verdict verdict = gates.check(unrestricted);
        Candidate candidate = verdict.candidate();
        if (verdict.block().isPresent()) {
            waitReasons.setReason(candidate, verdict.block().get());
            candidates.skipClass();
            return;
        }
        switch (depths.isHalted(candidate.requirements()) ? Outcome.NOT_STARTED : strategies.tryToStart(candidate)) {
            case STARTED -> countStart(candidate.job());
            case STARTS_SHORTLY -> countImminentStart(candidate.job());
            case NOT_STARTED -> topJobs.book(candidate, verdict.budgetShortfall());
        }
    }

    private void countStart(Job job) {
        FromSched.Start start = plan.starts().get(plan.starts().size() - 1);
        gates.recordStart(
                ProposalValidator.withChosenWalltime(job, start.walltime()).orElse(job), start.nodes());
        candidates.advanceAfterStart(() -> context.chargeOn(job, start.nodes()));
    }

    /** The gates count the job as started. Otherwise nodes would be powered on for more jobs than they let start. */
    private void countImminentStart(Job job) {
        List<String> nodes = plan.booked()
                .get(plan.booked().size() - 1)
                .timeSlot()
                .assignment()
                .nodes();
        gates.recordStart(job, nodes);
        candidates.advanceAfterBooking(() -> context.chargeOn(job, nodes), true);
    }
}
