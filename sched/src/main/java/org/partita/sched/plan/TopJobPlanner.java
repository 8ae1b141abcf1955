package org.partita.sched.plan;

import java.util.Optional;
import java.util.function.Supplier;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.ChargeBasis;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.CandidateQueue;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * Deals with each job that cannot start now. It books the job at its earliest fit while backfill_depth allows, so that
 * later jobs start only where they do not delay it. Otherwise it records why the job waits, and skips the rest of its
 * class.
 *
 * @param planAllJobs whether to book every job that can ever start, whatever the backfill depth
 */
record TopJobPlanner(
        PassContext context,
        TentativePlan plan,
        CandidateQueue candidates,
        BackfillDepths depths,
        Preemptor preemptor,
        SuspendedJobPlanner suspendedJobs,
        WaitingParentCheck waitingParents,
        WaitReasonCollector waitReasons,
        boolean planAllJobs) {

    /** Takes the current job off the candidates. The shortfall says why its budget keeps it off some nodes. */
    void book(Candidate candidate, Optional<Reason> budgetShortfall) {
        JobRequirements requirements = candidate.requirements();
        Optional<Reason> reason = whyNotTopJob(requirements);
        if (reason.isPresent() && !preemptor.isAwaitingVictims(candidate)) {
            waitReasons.setReason(
                    candidate,
                    budgetShortfall
                            .filter(shortfall -> whyInfeasible(requirements).isPresent())
                            .orElse(reason.get()));
            candidates.skipClass();
        } else {
            budgetShortfall.ifPresent(shortfall -> waitReasons.lackingAffordableNodes(candidate, shortfall));
            bookBlocked(candidate);
        }
    }

    /**
     * Returns a job's earliest fit around what is already planned. Under strict ordering without backfilling, it starts
     * no earlier than any booked job.
     */
    Optional<EarliestFit.TimeSlot> earliestSlot(Candidate candidate) {
        return plan.earliestSlot(candidate, depths.isHalted(candidate.requirements()));
    }

    /** Returns why a job would not fit even on idle nodes, or in any of its queue's hours. */
    Optional<Reason> whyInfeasible(JobRequirements requirements) {
        return context.resolver()
                .feasibility()
                .whyInfeasible(requirements.queue(), requirements.demand())
                .map(own -> requirements.borrowingDemand().isPresent() ? ReasonCode.AWAITS_LOAN.reason() : own)
                .or(() -> requirements
                        .hours()
                        .whyNeverOpen(context.now(), requirements.duration().maxSeconds()));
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
     * Books a job that only lacks free resources. If it cannot be a top job, neither can the rest of its class.
     */
    private void bookBlocked(Candidate candidate) {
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
        Supplier<ChargeBasis> charge = () -> context.chargeOn(
                candidate.job(), timeSlot.orElseThrow().assignment().nodes());
        if (timeSlot.isEmpty()) {
            depths.recordBlocked(requirements);
            candidates.skipClass();
        } else if (planAllJobs) {
            depths.recordBlocked(requirements);
            candidates.advanceAfterStart(charge);
        } else {
            if (!beyondDepth) {
                depths.takeSlot(requirements);
            }
            // An array takes one top-job slot. Its other subjobs are no smaller, so none of them could start now.
            candidates.advanceAfterBooking(
                    charge, beyondDepth || !candidate.job().isSubjob());
        }
        if (depths.isExhausted()) {
            candidates.switchToBackfillOrder();
        }
    }
}
