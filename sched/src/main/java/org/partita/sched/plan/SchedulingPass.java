package org.partita.sched.plan;

import java.util.List;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.UnreadableRuleCheck;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.proposal.ProposalValidator;
import org.partita.core.wire.FromSched;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.CandidateQueue;
import org.partita.sched.order.JobRanking;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * One scheduling cycle. It takes the waiting jobs in order, and starts each, books it as a top job or records why it
 * waits.
 *
 * <p>A job that no rule blocks is tried in these ways, in order: start it around the reservations and the top jobs so
 * far; book it on nodes that must first be powered on or taken back from guests; preempt other jobs; borrow another
 * partition's nodes. If all fail, it is booked at its earliest fit while backfill_depth allows, and later jobs may
 * start only where they do not delay it. When a job can neither start nor be booked, the rest of its class is skipped.
 *
 * <p>Starts and bookings are tentative spans on the timeline. Closing the pass removes them.
 */
public final class SchedulingPass implements AutoCloseable {
    private final PassContext context;
    private final List<StartGate> gates;
    private final boolean planAllJobs;
    private final TentativePlan plan;
    private final JobRanking ranking;
    private final CandidateQueue candidates;
    private final BackfillDepths depths;
    private final Preemptor preemptor;
    private final SuspendedJobPlanner suspendedJobs;
    private final WaitReasonCollector waitReasons;
    private final boolean hasGuests;
    private final boolean hasPoweredOffNodes;
    private final WaitingParentCheck waitingParents;
    private final BudgetFilter budgetFilter;
    private int jobsConsidered;

    private SchedulingPass(PassContext context, List<StartGate> gates, boolean planAllJobs) {
        this.context = context;
        this.gates = Stream.concat(gates.stream(), Stream.of(new ArrayRunLimitGate(context.state())))
                .toList();
        this.planAllJobs = planAllJobs;
        plan = new TentativePlan(context);
        ranking = new JobRanking(context);
        candidates = new CandidateQueue(context.classQueues(), ranking);
        depths = new BackfillDepths(context);
        suspendedJobs = new SuspendedJobPlanner(context, plan, ranking);
        preemptor = new Preemptor(context, plan, ranking.levels(), suspendedJobs::addVictim);
        waitReasons = new WaitReasonCollector(context, plan);
        waitingParents = new WaitingParentCheck(context, plan);
        budgetFilter = new BudgetFilter(context, ranking.budgets(), plan);
        hasGuests = !context.guests().isEmpty();
        hasPoweredOffNodes = context.timeline().nodeIndex().hasPoweredOffNodes();
    }

    public static SchedulingPass of(PassContext context, List<StartGate> gates) {
        return new SchedulingPass(context, gates, false);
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
        return JobClassQueue.ofSingleJob(job, context.resolver())
                .map(classQueue -> ranking.candidateFor(classQueue, job));
    }

    /** Returns whether a job would start, without preempting, if it were considered next. */
    public boolean wouldStart(Job job) {
        return candidateFor(job)
                .flatMap(candidate -> budgetFilter.apply(candidate).candidate())
                .filter(candidate -> permanentBlock(candidate)
                                .or(() -> temporaryBlock(candidate))
                                .isEmpty()
                        && !depths.isHalted(candidate.requirements()))
                .flatMap(candidate -> plan.fit(candidate.requirements(), candidate.job())
                        .or(() -> candidate
                                .requirements()
                                .withBorrowedNodes()
                                .flatMap(requirements -> plan.fit(requirements, candidate.job()))))
                .isPresent();
    }

    /** Why no amount of waiting will let a job start. */
    public Optional<Reason> whyNeverStarts(Candidate candidate) {
        return permanentBlock(candidate).or(() -> whyInfeasible(candidate.requirements()));
    }

    /**
     * Returns a job's earliest fit around what is already planned. Under strict ordering without backfilling, it starts
     * no earlier than any booked job.
     */
    public Optional<EarliestFit.TimeSlot> earliestSlot(Candidate candidate) {
        return plan.earliestSlot(candidate, depths.isHalted(candidate.requirements()));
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
        BudgetFilter.Affordability affordability = budgetFilter.apply(unrestricted);
        Candidate candidate = affordability.candidate().orElse(unrestricted);
        JobRequirements requirements = candidate.requirements();
        Optional<Reason> reason = permanentBlock(candidate)
                .or(() -> planAllJobs ? Optional.empty() : temporaryBlock(candidate))
                .or(() -> affordability
                        .shortfall()
                        .filter(shortfall -> affordability.candidate().isEmpty()));
        if (reason.isEmpty() && !depths.isHalted(requirements) && tryToStart(candidate)) {
            return;
        }
        reason = reason.or(() -> whyNotTopJob(requirements)
                .map(cause -> affordability
                        .shortfall()
                        .filter(shortfall -> whyInfeasible(requirements).isPresent())
                        .orElse(cause)));
        if (reason.isPresent() && !preemptor.isAwaitingVictims(candidate)) {
            waitReasons.setReason(candidate, reason.get());
            candidates.skipClass();
        } else {
            affordability.shortfall().ifPresent(shortfall -> waitReasons.lackingAffordableNodes(candidate, shortfall));
            handleBlocked(candidate);
        }
    }

    /**
     * Starts a job, or books it for the moment when the guests in its way have left and its nodes are powered on.
     * Returns whether it did either.
     */
    private boolean tryToStart(Candidate candidate) {
        JobRequirements requirements = candidate.requirements();
        boolean started = plan.start(candidate, requirements)
                || suspendedJobs.resumeBesideReservation(candidate)
                || (suspendedJobs.mustReserveResources(candidate) && preemptor.resumeByPreempting(candidate));
        if (!started && tryRecallOrWake(candidate, requirements)) {
            return true;
        }
        if (!started && requirements.reservation().isEmpty()) {
            started = preemptor.tryToStart(candidate);
            Optional<JobRequirements> wider = started || preemptor.isAwaitingVictims(candidate)
                    ? Optional.empty()
                    : requirements.withBorrowedNodes();
            if (wider.isPresent()) {
                started = plan.start(candidate, wider.get());
                if (!started && tryRecallOrWake(candidate, wider.get())) {
                    return true;
                }
            }
        }
        if (started) {
            FromSched.Start start = plan.starts().get(plan.starts().size() - 1);
            recordStart(
                    ProposalValidator.withChosenWalltime(candidate.job(), start.walltime())
                            .orElse(candidate.job()),
                    start.nodes());
            candidates.advanceAfterStart(lazyCharge(candidate.job(), start.nodes()));
        }
        return started;
    }

    private void recordStart(Job job, List<String> nodes) {
        gates.forEach(gate -> gate.recordStart(job));
        ranking.budgets().recordStart(job, lazyCharge(job, nodes));
    }

    /** The charge is computed lazily, only where a budget or fairshare needs it. */
    private Supplier<ChargeBasis> lazyCharge(Job job, List<String> nodes) {
        return () -> job.activeRun()
                .map(run -> run.placement().chargeBasis())
                .orElseGet(() -> budgetFilter.chargeOn(job, nodes));
    }

    private boolean tryRecallOrWake(Candidate candidate, JobRequirements requirements) {
        Optional<EarliestFit.TimeSlot> timeSlot =
                hasPoweredOffNodes || (hasGuests && requirements.reservation().isEmpty())
                        ? plan.fitAfterRecallOrWake(requirements)
                        : Optional.empty();
        if (timeSlot.isPresent()) {
            plan.book(candidate, timeSlot.get());
            boolean wakes = timeSlot.get()
                    .assignment()
                    .claims()
                    .poweredOffSlots()
                    .findAny()
                    .isPresent();
            waitReasons.startingShortly(candidate, wakes ? ReasonCode.AWAITS_WAKING : ReasonCode.AWAITS_GUESTS);
            // Count the job as started. Otherwise nodes would be powered on for more jobs than the gates and budgets
            // let start.
            List<String> nodes = timeSlot.get().assignment().nodes();
            recordStart(candidate.job(), nodes);
            candidates.advanceAfterBooking(lazyCharge(candidate.job(), nodes), true);
        }
        return timeSlot.isPresent();
    }

    /** Returns why a job that cannot start may not be a top job either, checking the most lasting causes first. */
    private Optional<Reason> whyNotTopJob(JobRequirements requirements) {
        if (requirements.resumeAssignment().isPresent()) {
            return planAllJobs ? Optional.empty() : waitingParents.blockingReason(requirements);
        }
        Optional<Reason> infeasible = whyInfeasible(requirements);
        if (planAllJobs || infeasible.filter(Reason.Never.class::isInstance).isPresent()) {
            return infeasible;
        }
        return requirements
                .demand()
                .exceededLimit()
                .or(() -> infeasible)
                .or(() -> waitingParents.blockingReason(requirements))
                .or(() -> depths.isHalted(requirements)
                        ? Optional.of(ReasonCode.STRICT_ORDER.reason())
                        : Optional.empty());
    }

    /**
     * Handles a job that only lacks free resources, by booking it if possible. If it cannot be a top job, neither can
     * the rest of its class.
     */
    private void handleBlocked(Candidate candidate) {
        JobRequirements requirements = candidate.requirements();
        waitReasons.lackingResources(candidate);
        if (suspendedJobs.mustReserveResources(candidate) && !preemptor.isAwaitingVictims(candidate)) {
            suspendedJobs.reserveResources(candidate);
            candidates.skipClass();
            return;
        }
        if (requirements.reservation().isPresent() && !planAllJobs) {
            // The reservation already keeps resources for this job, so it needs no top-job slot and does not hold up
            // other queues.
            candidates.skipClass();
            return;
        }
        boolean awaitsVictims = preemptor.isAwaitingVictims(candidate);
        boolean beyondDepth = planAllJobs || awaitsVictims;
        Optional<EarliestFit.TimeSlot> timeSlot =
                beyondDepth || depths.hasSlotFor(requirements) ? earliestSlot(candidate) : Optional.empty();
        timeSlot.ifPresent(found -> plan.book(candidate, found));
        if (awaitsVictims) {
            waitReasons.startingShortly(candidate, ReasonCode.AWAITS_VICTIMS);
        }
        if (timeSlot.isEmpty()) {
            depths.recordBlocked(requirements);
            candidates.skipClass();
        } else if (planAllJobs) {
            depths.recordBlocked(requirements);
            candidates.advanceAfterStart(
                    lazyCharge(candidate.job(), timeSlot.get().assignment().nodes()));
        } else {
            if (!beyondDepth) {
                depths.takeSlot(requirements);
            }
            // An array takes one top-job slot. Its other subjobs are no smaller, so none of them could start now.
            candidates.advanceAfterBooking(
                    lazyCharge(candidate.job(), timeSlot.get().assignment().nodes()),
                    beyondDepth || !candidate.job().isSubjob());
        }
        if (depths.isExhausted()) {
            candidates.switchToBackfillOrder();
        }
    }

    /** Returns a reason to wait that only an admin or the job's owner can remove. */
    private Optional<Reason> permanentBlock(Candidate candidate) {
        if (candidate.job().isPending()
                && (!candidate.requirements().queue().isStarted()
                        || candidate.requirements().reservationEnd() <= context.now())) {
            return Optional.of(ReasonCode.QUEUE_STOPPED.reason());
        }
        return (candidate.job().isPending()
                        ? UnreadableRuleCheck.checkStart(context.state(), candidate.job())
                        : Optional.<Reason>empty())
                .or(() -> candidate
                        .requirements()
                        .neverReason()
                        .map(never -> UnreadableRuleCheck.checkNodesFor(context.state(), candidate.job())
                                .orElse(never)))
                .or(() -> ranking.exclusionReason(candidate));
    }

    /** Returns a reason to wait that goes away by itself: a gate, or the queue's hours. */
    private Optional<Reason> temporaryBlock(Candidate candidate) {
        for (StartGate gate : gates) {
            Optional<Reason> reason = gate.blockingReason(candidate.classQueue());
            if (reason.isPresent()) {
                return reason;
            }
        }
        return candidate.requirements().hours().whyClosedAt(context.now()).map(ReasonCode::reason);
    }

    private Optional<Reason> whyInfeasible(JobRequirements requirements) {
        Optional<Reason> reason = context.resolver()
                .feasibility()
                .whyInfeasible(requirements.queue(), requirements.demand())
                .map(own -> requirements.borrowingDemand().isPresent() ? ReasonCode.AWAITS_LOAN.reason() : own);
        return reason.or(() -> requirements
                        .hours()
                        .firstStart(context.now(), requirements.duration().maxSeconds())
                        .isPresent()
                ? Optional.empty()
                : Optional.of(requirements
                        .hours()
                        .whyClosedAt(context.now())
                        .orElseGet(() -> requirements.hours().boundaryAfter(context.now()))
                        .reason()));
    }
}
