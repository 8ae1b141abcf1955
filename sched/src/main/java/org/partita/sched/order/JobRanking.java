package org.partita.sched.order;

import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Owner;
import org.partita.core.policy.SortFormulaVariable;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.view.ArrayInterleaving;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.PassContext;

/** The order of jobs during one pass. Under fairshare, round robin and soft limits, each start changes it. */
public final class JobRanking {
    /** Identifies a group of jobs whose order among themselves no start can change. */
    private record GroupKey(String queue, Object share, Owner owner, String project) {}

    private final PassContext context;
    private final SchedulingPolicy.Ordering policy;
    private final FairshareProjection shares;
    private final PreemptionLevelResolver levels;
    private final Optional<SortFormulaEvaluator> sortFormula;
    private final SortCriteria criteria;
    private final BudgetTracker budgets;
    private final boolean scoreUsesShares;
    private final Map<String, Long> lastStartByQueue;
    private final ArrayInterleaving arrayInterleaving;
    private long startSequence = Long.MAX_VALUE / 2;

    public JobRanking(PassContext context) {
        this.context = context;
        policy = context.policy().ordering();
        shares = new FairshareProjection(context);
        arrayInterleaving =
                policy.interleavesArrays() ? context.arrayInterleaving().copy() : new ArrayInterleaving();
        levels = new PreemptionLevelResolver(context, shares);
        sortFormula = policy.formula().map(formula -> new SortFormulaEvaluator(context, formula));
        budgets = new BudgetTracker(context);
        criteria = new SortCriteria(context, shares, budgets, levels, sortFormula);
        scoreUsesShares = sortFormula
                .filter(formula ->
                        formula.uses(SortFormulaVariable.FAIRSHARE_FACTOR, SortFormulaVariable.FAIRSHARE_TREE_USAGE))
                .isPresent();
        lastStartByQueue = policy.roundRobin() ? new HashMap<>(context.lastStartByQueue()) : new HashMap<>();
    }

    public BudgetTracker budgets() {
        return budgets;
    }

    public PreemptionLevelResolver levels() {
        return levels;
    }

    /**
     * Returns why the policy excludes a job altogether: it has no shares, or its formula value does not exceed the
     * threshold.
     */
    public Optional<Reason> exclusionReason(Candidate candidate) {
        if (!candidate.job().isPending()
                || candidate.requirements().reservation().isPresent()) {
            return Optional.empty();
        }
        if (policy.fairShare()
                && policy.enforcesShares()
                && shares.atStart(candidate.job()).target() == 0) {
            return Optional.of(new Reason.Never(ReasonCode.NO_SHARES.reason()));
        }
        return policy.threshold()
                .filter(least -> sortFormula.isPresent() && candidate.score() <= least)
                .map(Reason.BelowThreshold::new);
    }

    /** Describes a job's value under each sort criterion. */
    public List<JobForecast.SortTerm> explain(Candidate candidate) {
        return criteria.list(false).stream()
                .map(criterion -> new JobForecast.SortTerm(
                        criterion.name(), criterion.describe().apply(candidate)))
                .filter(term -> !term.value().isEmpty())
                .toList();
    }

    /** Makes a candidate with the sort values that the job had when the pass began. */
    public Candidate candidateFor(JobClassQueue classQueue, Job job) {
        long predicted = policy.responsive()
                ? RunTimePredictor.predictSeconds(
                        context.state()
                                .usageState()
                                .recentRuns(job.spec().owner().user()),
                        classQueue.requirements().duration())
                : 0;
        return new Candidate(
                classQueue,
                job,
                classQueue.requirements(),
                budgets.demotionReason(job).isPresent(),
                levels.ofWaiting(classQueue.requirements(), job),
                0,
                arrayInterleaving.positionOf(job),
                sortFormula.isEmpty() ? 0 : sortFormula.get().evaluate(classQueue, job, shares::atStart),
                predicted);
    }

    Candidate rerank(Candidate candidate) {
        return !changesWithStarts()
                ? candidate
                : new Candidate(
                        candidate.classQueue(),
                        candidate.job(),
                        candidate.requirements(),
                        candidate.demoted(),
                        levels.ofWaiting(candidate.requirements(), candidate.job()),
                        lastStartByQueue.getOrDefault(candidate.job().queue(), 0L),
                        candidate.arrayPosition(),
                        scoreUsesShares
                                ? sortFormula
                                        .orElseThrow()
                                        .evaluate(candidate.classQueue(), candidate.job(), shares::projected)
                                : candidate.score(),
                        candidate.predictedSeconds());
    }

    void recordStart(Candidate candidate, Supplier<ChargeBasis> charge) {
        if (policy.interleavesArrays()) {
            arrayInterleaving.recordStart(candidate.job(), context.state());
        }
        if (changesWithStarts()) {
            shares.addProjectedUsage(candidate.job(), candidate.requirements().duration(), charge);
            lastStartByQueue.put(candidate.job().queue(), ++startSequence);
        }
    }

    /** Resources are reserved for a top job, so it counts against its owner's fairshare just as a start does. */
    void recordBooking(Candidate candidate, Supplier<ChargeBasis> charge) {
        shares.addProjectedUsage(candidate.job(), candidate.requirements().duration(), charge);
    }

    boolean changesWithStarts() {
        return policy.fairShare() || policy.roundRobin() || scoreUsesShares || levels.changesWithStarts();
    }

    boolean interleavesArrays() {
        return policy.interleavesArrays();
    }

    boolean hasBackfillOrder() {
        return context.policy().backfillsShortest() || policy.responsive();
    }

    Object groupKeyOf(Job job) {
        if (!changesWithStarts()) {
            return this;
        }
        Object share =
                policy.fairShare() || scoreUsesShares || levels.changesWithStarts() ? shares.projected(job) : this;
        return levels.changesWithStarts()
                ? new GroupKey(
                        job.queue(), share, job.spec().owner(), job.spec().project())
                : List.of(job.queue(), share);
    }

    Comparator<Candidate> comparator(boolean backfilling) {
        List<SortCriterion> rules = criteria.list(backfilling);
        return (a, b) -> {
            int order = 0;
            for (int i = 0; order == 0 && i < rules.size(); i++) {
                order = rules.get(i).order().compare(a, b);
            }
            return order;
        };
    }

    /**
     * Iterates over a class in scheduling order. Its jobs differ only in how long they have waited, so that is usually
     * the order of submission.
     */
    Iterator<Job> jobsOf(JobClassQueue classQueue) {
        if (classQueue.first().isArray()) {
            return new SubjobIterator(classQueue);
        }
        boolean waitCounts = sortFormula
                        .filter(formula -> formula.uses(SortFormulaVariable.ELIGIBLE_TIME))
                        .isPresent()
                || (policy.responsive() && !classQueue.isSortedByWaitTime());
        return waitCounts && classQueue.jobs().size() > 1
                ? classQueue.jobs().stream()
                        .map(job -> candidateFor(classQueue, job))
                        .sorted(comparator(false))
                        .map(Candidate::job)
                        .iterator()
                : classQueue.jobs().iterator();
    }
}
