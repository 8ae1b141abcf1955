package org.partita.sched.forecast;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.sched.order.Candidate;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.plan.SchedulingPass;
import org.partita.sched.timeline.ResourceClaims;
import org.partita.sched.timeline.SlotKind;
import org.partita.sched.timeline.TimelineSpan;
import org.partita.sched.view.PassContext;

/**
 * Estimates a job's start by booking every job ahead of it on the timeline, each for its whole walltime. Closing it
 * removes those bookings.
 */
final class StartTimeEstimator implements AutoCloseable {
    private static final int MAX_JOBS_PLANNED = 500;
    private static final int MAX_JOBS_LISTED = 5;

    private final PassContext context;
    private final SchedulingPass pass;

    /** Jobs ahead that there was no time to plan: a single job, or the rest of an array. */
    private record Unplanned(Candidate candidate, int count) {}

    private final List<Unplanned> unplanned = new ArrayList<>();

    StartTimeEstimator(PassContext context, Job job, BooleanSupplier outOfTime) {
        this.context = context;
        pass = SchedulingPass.planAllJobs(context);
        pass.runUntil(candidate -> candidate.job().id() == job.id()
                || pass.plan().booked().size() >= MAX_JOBS_PLANNED
                || outOfTime.getAsBoolean());
        pass.skipUntil(
                candidate -> candidate.job().id() == job.id(),
                (candidate, count) -> unplanned.add(new Unplanned(candidate, count)));
    }

    static JobForecast.StartEstimate estimate(PassContext context, EarliestFit.TimeSlot timeSlot) {
        if (timeSlot.startIsKnown()) {
            return new JobForecast.StartEstimate(context.expectedStart(timeSlot), false, List.of(), null);
        }
        ResourceClaims own = timeSlot.assignment().claims();
        List<Long> withoutWalltime = context.timeline().spansByEnd().stream()
                .filter(span -> !span.endIsKnown()
                        && span.window().until() <= timeSlot.window().from())
                .sorted(Comparator.comparing(span -> !span.claims().overlaps(own)))
                .map(TimelineSpan::job)
                .distinct()
                .limit(MAX_JOBS_LISTED)
                .toList();
        return new JobForecast.StartEstimate(null, false, withoutWalltime, null);
    }

    JobForecast.StartEstimate estimate(Job job) {
        Candidate candidate = pass.candidateFor(job).orElseThrow();
        Optional<Reason> stuck = pass.whyNeverStarts(candidate);
        EarliestFit.TimeSlot timeSlot =
                stuck.isPresent() ? null : pass.earliestSlot(candidate).orElse(null);
        if (stuck.equals(Optional.of(ReasonCode.AWAITS_LOAN.reason()))) {
            return new JobForecast.StartEstimate(
                    null, false, List.of(), "it depends on when other partitions have idle nodes to lend");
        }
        if (timeSlot == null) {
            return new JobForecast.StartEstimate(
                    null,
                    false,
                    List.of(),
                    "no end of a job will let it start: "
                            + stuck.or(candidate.requirements().demand()::exceededLimit)
                                    .map(Reason::text)
                                    .orElse("no time suits it"));
        }
        JobForecast.StartEstimate planned = estimate(context, timeSlot);
        return unplanned.isEmpty() || planned.at() == null ? planned : estimateAfterUnplanned(planned.at());
    }

    OptionalLong startOf(Job changed) {
        Long at = unplanned.isEmpty() ? estimate(changed).at() : null;
        return at == null ? OptionalLong.empty() : OptionalLong.of(at);
    }

    @Override
    public void close() {
        pass.close();
    }

    /** Delays an estimate by the work of the unplanned jobs, assuming that they keep every usable CPU busy. */
    private JobForecast.StartEstimate estimateAfterUnplanned(long from) {
        List<Long> withoutWalltime = unplanned.stream()
                .map(Unplanned::candidate)
                .filter(candidate -> !candidate.requirements().duration().isKnown())
                .map(candidate -> candidate.job().id())
                .limit(MAX_JOBS_LISTED)
                .toList();
        double work = unplanned.stream()
                .mapToDouble(ahead -> ahead.count()
                        * (double) ahead.candidate().requirements().duration().seconds()
                        * (double) ahead.candidate().job().request().resources().amount(BuiltInResources.NCPUS))
                .sum();
        double cpus = context.timeline().nodeIndex().nodeSlots().stream()
                .filter(nodeSlot -> nodeSlot.isUsable()
                        && nodeSlot.kind().equals(SlotKind.OWN)
                        && context.sched().partitions().contains(nodeSlot.node().partition()))
                .mapToDouble(nodeSlot -> (double) nodeSlot.available().amount(BuiltInResources.NCPUS))
                .sum();
        return new JobForecast.StartEstimate(
                withoutWalltime.isEmpty()
                        ? Long.valueOf(
                                from + (long) Math.min((double) ResourceRequest.FIVE_YEARS, work / Math.max(1, cpus)))
                        : null,
                true,
                withoutWalltime,
                null);
    }
}
