package org.partita.sched.forecast;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Queue;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobState;
import org.partita.core.rule.StartGate;
import org.partita.core.state.Change;
import org.partita.sched.order.CandidateQueue;
import org.partita.sched.order.JobRanking;
import org.partita.sched.place.EligibleNodes;
import org.partita.sched.plan.SchedulingPass;
import org.partita.sched.plan.TentativePlan;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.PassContext;
import org.partita.sched.view.SchedulerView;

/** Explains why one job waits and estimates when it will start. It leaves the view unchanged. */
public record JobForecaster(
        PassContext context,
        List<StartGate> gates,
        Job job,
        JobClassQueue classQueue,
        boolean givesAdvice,
        BooleanSupplier outOfTime) {
    /**
     * Treats a job that is held, or not submitted at all, as if it were queued. Returns empty for another scheduler's
     * job.
     */
    public static Optional<JobForecast> forecast(
            SchedulerView view,
            List<StartGate> gates,
            Job asked,
            long now,
            boolean givesAdvice,
            BooleanSupplier outOfTime) {
        Optional<Job> known = view.state().job(asked.id());
        Job job =
                known.orElseGet(() -> asked.needsScheduling() ? asked : asked.withState(new JobState.Queued(now), now));
        view.apply(new Change.PutJob(job));
        try {
            PassContext context = view.passContext(now);
            JobClass jobClass = JobClass.of(job);
            return context.classQueues().stream()
                    .filter(classQueue -> classQueue.jobClass().equals(jobClass))
                    .findFirst()
                    .map(classQueue -> new JobForecaster(
                                    context, gates, job.nextToStart(), classQueue, givesAdvice, outOfTime)
                            .forecast());
        } finally {
            if (known.isEmpty()) {
                view.apply(new Change.RemoveJob(job.id()));
            }
        }
    }

    private JobForecast forecast() {
        JobRanking ranking = new JobRanking(context);
        List<JobForecast.SortTerm> terms = ranking.explain(ranking.candidateFor(classQueue, job));
        int position = queuePosition(ranking);
        int waiting = context.waitingCount();
        TrialPassResult trial = runTrialPass();
        Reason reason = trial.reason();
        if (reason == null) {
            JobForecast.StartEstimate now = new JobForecast.StartEstimate(context.now(), false, List.of(), null);
            return new JobForecast(null, position, waiting, false, terms, List.of(), List.of(), null, now, List.of());
        }
        String unknown = whyUnpredictable(reason, trial.booking().isPresent());
        if (unknown != null) {
            JobForecast.StartEstimate start = new JobForecast.StartEstimate(null, false, List.of(), unknown);
            return new JobForecast(
                    reason,
                    position,
                    waiting,
                    false,
                    terms,
                    trial.nodes(),
                    trial.topJobs(),
                    null,
                    start,
                    trial.advice());
        }
        try (StartTimeEstimator estimator = new StartTimeEstimator(context, job, outOfTime)) {
            JobForecast.StartEstimate start = trial.booking().orElseGet(() -> estimator.estimate(job));
            List<JobForecast.Advice> advice = givesAdvice && trial.advice().isEmpty()
                    ? new RequestAdviser(context, job, estimator::startOf, outOfTime).advise(start.at())
                    : trial.advice();
            boolean isTopJob = trial.booking().isPresent();
            return new JobForecast(
                    reason,
                    position,
                    waiting,
                    isTopJob,
                    terms,
                    trial.nodes(),
                    trial.topJobs(),
                    borrowing(),
                    start,
                    advice);
        }
    }

    /** Returns why no plan can tell when the job will start, or null if one can. */
    private static @Nullable String whyUnpredictable(Reason reason, boolean isTopJob) {
        if (reason instanceof Reason.OverBudget lack && !isTopJob) {
            return lack.cost() > lack.allowance()
                    ? "it would hold more than the budget's whole allowance"
                    : "it depends on what running jobs leave of the budget, or else on its next period";
        }
        return reason instanceof Reason.DynamicResourceShort
                ? "it depends on what the program of server_dyn_res reports"
                : null;
    }

    /** What a real pass would do with the job now. */
    private record TrialPassResult(
            @Nullable Reason reason,
            Optional<JobForecast.StartEstimate> booking,
            List<JobForecast.NodeCount> nodes,
            List<Long> topJobs,
            List<JobForecast.Advice> advice) {}

    private TrialPassResult runTrialPass() {
        try (SchedulingPass pass = SchedulingPass.of(context, gates)) {
            pass.runUntil(candidate -> candidate.job().id() == job.id());
            TentativePlan plan = pass.plan();
            List<JobForecast.NodeCount> nodes =
                    new NodeVerdictCounter(context, plan, job, classQueue.requirements()).count();
            List<Long> topJobs = topJobsInTheWay(plan);
            Function<Job, OptionalLong> startOf =
                    changed -> pass.wouldStart(changed) ? OptionalLong.of(context.now()) : OptionalLong.empty();
            List<JobForecast.Advice> advice =
                    givesAdvice ? new RequestAdviser(context, job, startOf, outOfTime).advise(null) : List.of();
            pass.runUntil(candidate -> false);
            Optional<JobForecast.StartEstimate> booking = plan.booked().stream()
                    .filter(booked -> booked.candidate().job().id() == job.id())
                    .findFirst()
                    .map(booked -> StartTimeEstimator.estimate(context, booked.timeSlot()));
            return new TrialPassResult(pass.result().reasonOf(job).orElse(null), booking, nodes, topJobs, advice);
        }
    }

    private List<Long> topJobsInTheWay(TentativePlan plan) {
        TimeWindow contested = plan.conflictWindow(classQueue.requirements().duration());
        return plan.fit(classQueue.requirements(), job).isPresent()
                ? List.of()
                : plan.finder(TimeWindow.PRESENT).find(classQueue.requirements().demand()).stream()
                        .filter(fit -> fit.claims().fitsDuring(TimeWindow.PRESENT))
                        .flatMap(fit -> fit.claims().bookingsInTheWay(contested).boxed())
                        .filter(number ->
                                context.state().reservations().find(number).isEmpty())
                        .distinct()
                        .toList();
    }

    private JobForecast.@Nullable Borrowing borrowing() {
        Queue queue = classQueue.requirements().queue();
        if (!job.isPending()
                || classQueue.requirements().reservation().isPresent()
                || !context.state().lending(queue.partition()).isBorrowingEnabled()) {
            return null;
        }
        EligibleNodes eligibleNodes = context.resolver().eligibleNodes();
        long onOffer = eligibleNodes.servingOrLent(queue).stream()
                .filter(index -> !eligibleNodes.serving(queue).get(index)
                        && context.timeline().nodeIndex().nodeSlot(index).isUsable())
                .count();
        List<String> lenders = context.state()
                .partitions()
                .filter(other -> !other.equals(queue.partition())
                        && context.state().lending(other).isLendingEnabled())
                .toList();
        boolean barred = !lenders.isEmpty()
                && lenders.stream()
                        .noneMatch(lender -> PartitionAccess.admits(
                                context.state(), lender, job.spec().owner()));
        return new JobForecast.Borrowing(
                LoanFit.whyCannotBorrow(context.state(), job)
                        .or(() -> barred ? Optional.of(ReasonCode.BARRED_BY_LENDERS) : Optional.empty())
                        .map(ReasonCode::reason)
                        .orElse(null),
                (int) onOffer);
    }

    private int queuePosition(JobRanking ranking) {
        int position = 1;
        CandidateQueue candidates = new CandidateQueue(context.classQueues(), ranking);
        while (candidates.peek().job().id() != job.id()) {
            position += candidates.skip();
        }
        return position;
    }
}
