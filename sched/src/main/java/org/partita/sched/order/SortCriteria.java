package org.partita.sched.order;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import org.partita.core.fairshare.FairshareNode;
import org.partita.core.fit.RunClaim;
import org.partita.core.formula.Formula;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.policy.SortKey;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.PassContext;

/** The criteria by which a policy sorts jobs, the most significant first. Each breaks the ties of those before it. */
record SortCriteria(
        PassContext context,
        FairshareProjection shares,
        BudgetTracker budgets,
        PreemptionLevelResolver levels,
        Optional<SortFormulaEvaluator> sortFormula) {
    /** Lists the criteria. Once the top jobs are planned, the remaining jobs may be backfilled in a different order. */
    List<SortCriterion> list(boolean backfilling) {
        SchedulingPolicy.Ordering policy = context.policy().ordering();
        List<SortCriterion> list = new ArrayList<>();
        if (!context.state().reservations().running().isEmpty()
                && context.state().serverTotals().inState('S') > 0) {
            Map<Long, Boolean> known = new HashMap<>();
            list.add(firstIf(
                    "started earlier",
                    "goes before the jobs of the reservation on its nodes",
                    candidate -> candidate.job().isSuspended()
                            && known.computeIfAbsent(
                                    candidate.job().id(),
                                    id -> RunClaim.hasPriorityOverReservation(
                                            context.state(), candidate.job(), context.now()))));
        }
        if (!context.state().reservations().all().isEmpty()) {
            list.add(firstIf(
                    "reservation",
                    "goes before the jobs of other queues",
                    candidate -> candidate.requirements().reservation().isPresent()));
        }
        if (!context.state().childIndex().waitingJobs().isEmpty()) {
            list.add(firstIf(
                    "wait is over",
                    "goes before top jobs",
                    candidate -> candidate.job().waitPhase() == Run.WaitPhase.OVER));
        }
        if (context.policy().preemption().enabled()) {
            list.add(new SortCriterion(
                    "preemption level",
                    (a, b) -> a.level().compareTo(b.level()),
                    candidate -> levels.name(candidate.level())));
        }
        list.add(new SortCriterion(
                "suspended",
                (a, b) -> Boolean.compare(a.job().isPending(), b.job().isPending()),
                candidate -> candidate.job().isPending() ? "" : "goes before queued jobs"));
        if (!context.state().budgets().isEmpty()) {
            list.add(new SortCriterion(
                    "budget",
                    Comparator.comparing(Candidate::demoted),
                    candidate -> budgets.demotionReason(candidate.job())
                            .map(reason -> reason.text() + ", so it goes last")
                            .orElse("")));
        }
        if (backfilling && context.policy().backfillsShortest()) {
            list.add(new SortCriterion(
                    "walltime",
                    Comparator.comparingLong(
                            candidate -> candidate.requirements().duration().seconds()),
                    candidate -> ""));
        }
        if (policy.byQueue() || policy.roundRobin()) {
            list.add(new SortCriterion(
                    "queue priority",
                    (a, b) -> Long.compare(
                            b.requirements().queuePriority(), a.requirements().queuePriority()),
                    candidate -> Long.toString(candidate.requirements().queuePriority())));
        }
        if (policy.roundRobin()) {
            list.add(new SortCriterion(
                    "round robin",
                    Comparator.comparingLong(Candidate::queueLastStart),
                    candidate -> "queues of equal priority take turns"));
        }
        sortFormula.ifPresent(formula -> list.add(new SortCriterion(
                "job_sort_formula",
                (a, b) -> Double.compare(b.score(), a.score()),
                candidate -> formula.explain(candidate.classQueue(), candidate.job(), shares::atStart))));
        if (policy.fairShare()) {
            list.add(new SortCriterion(
                    "fairshare",
                    (a, b) -> FairshareNode.compare(shares.projected(a.job()), shares.projected(b.job())),
                    candidate -> describeShare(shares.atStart(candidate.job()))));
        }
        policy.keys().forEach(key -> list.add(byKey(key)));
        if (policy.responsive()) {
            list.addAll(responsiveCriteria(backfilling));
        }
        list.add(new SortCriterion(
                "tree",
                (a, b) -> compareInTrees(a.job(), b.job()),
                candidate -> context.state().childIndex().keepsParentWaiting(candidate.job())
                        ? "descendants go first while a parent is on nodes"
                        : ""));
        if (policy.interleavesArrays()) {
            list.add(new SortCriterion(
                    "interleave_arrays",
                    Comparator.comparing(Candidate::arrayPosition),
                    candidate -> candidate.job().isSubjob() ? "the array goes to the back after each start" : ""));
        }
        list.add(new SortCriterion(
                "submission",
                (a, b) -> JobClassQueue.SUBMISSION_ORDER.compare(a.job(), b.job()),
                candidate -> "earlier jobs first"));
        return list;
    }

    private static SortCriterion firstIf(String name, String description, Predicate<Candidate> goesFirst) {
        return new SortCriterion(
                name,
                (a, b) -> Boolean.compare(goesFirst.test(b), goesFirst.test(a)),
                candidate -> goesFirst.test(candidate) ? description : "");
    }

    /** Returns how long a job has waited if that has reached the limit that guards against starvation, else 0. */
    private long overdueSeconds(Job job) {
        long waited = waitedSeconds(job);
        return waited >= context.policy().ordering().maxWait() ? waited : 0;
    }

    private long waitedSeconds(Job job) {
        return context.state().eligibleTimeClocks().eligibleSeconds(job, context.now());
    }

    private List<SortCriterion> responsiveCriteria(boolean backfilling) {
        if (backfilling) {
            return List.of(new SortCriterion(
                    "predicted time", Comparator.comparingLong(Candidate::predictedSeconds), candidate -> ""));
        }
        return List.of(
                new SortCriterion(
                        "waited",
                        (a, b) -> Long.compare(overdueSeconds(b.job()), overdueSeconds(a.job())),
                        candidate -> new DurationValue(waitedSeconds(candidate.job())).text() + "; jobs go first from "
                                + new DurationValue(context.policy().ordering().maxWait()).text()),
                new SortCriterion(
                        "predicted size",
                        Comparator.comparingDouble(candidate -> overdueSeconds(candidate.job()) > 0
                                ? 0
                                : (double) candidate.predictedSeconds() * (double) cpus(candidate)),
                        candidate -> cpus(candidate) + " CPUs for "
                                + new DurationValue(candidate.predictedSeconds()).text()));
    }

    private SortCriterion byKey(SortKey key) {
        if (key.name().equals(SortKey.PREEMPT_PRIORITY)) {
            Comparator<Candidate> highFirst = Comparator.comparing(Candidate::level);
            return new SortCriterion(
                    "job_sort_key " + key.text(),
                    key.highFirst() ? highFirst : highFirst.reversed(),
                    candidate -> levels.name(candidate.level()));
        }
        ToDoubleFunction<Candidate> value = switch (key.name()) {
            case SortKey.JOB_PRIORITY -> candidate -> candidate.job().spec().priority();
            case SortKey.FAIRSHARE_PERC ->
                candidate -> shares.atStart(candidate.job()).target();
            // A job without a walltime sorts as longer than any job that has one.
            default ->
                candidate -> Optional.ofNullable(context.state()
                                .catalog()
                                .valueIn(candidate.job().request().resources(), key.name()))
                        .map(Formula::numericValue)
                        .orElse(key.name().equals(BuiltInResources.WALLTIME) ? Double.POSITIVE_INFINITY : 0);
        };
        Comparator<Candidate> rising = Comparator.comparingDouble(value);
        return new SortCriterion(
                "job_sort_key " + key.text(),
                key.highFirst() ? rising.reversed() : rising,
                candidate -> SortCriterion.formatNumber(value.applyAsDouble(candidate)));
    }

    /** Sorts the oldest job tree first, and within it the deepest job, which keeps the fewest parents waiting. */
    private int compareInTrees(Job a, Job b) {
        boolean aIsAwaited = context.state().childIndex().keepsParentWaiting(a);
        boolean bIsAwaited = context.state().childIndex().keepsParentWaiting(b);
        if (!aIsAwaited || !bIsAwaited) {
            return Boolean.compare(bIsAwaited, aIsAwaited);
        }
        return a.rootId() != b.rootId() ? Long.compare(a.rootId(), b.rootId()) : Integer.compare(b.depth(), a.depth());
    }

    private static long cpus(Candidate candidate) {
        return candidate.job().request().resources().amount(BuiltInResources.NCPUS);
    }

    private static String describeShare(FairshareNode fairshareNode) {
        return String.format(
                Locale.ROOT,
                "%s has usage %.0f, which counts as %.1f%% of all, against a share of %.1f%%",
                fairshareNode.name(),
                fairshareNode.usage(),
                100 * fairshareNode.treeUsage(),
                100 * fairshareNode.target());
    }
}
