package org.partita.server.config.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.api.ConfigCheckReport;
import org.partita.core.api.ConfigCheckReport.Finding;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.CapacityEstimate;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitKind;
import org.partita.core.request.Place;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.Select;
import org.partita.core.state.BudgetAccount;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.server.job.status.JobComments;

/**
 * Finds jobs that can never run, however long they wait. The jobs of one queue that have the same cause make one
 * finding.
 */
final class UnrunnableJobCheck {
    private static final int JOBS_PER_SLICE = 2000;
    private static final int MAX_CAUSES = 1000;

    /** Each fit check scans all of a queue's nodes. */
    private static final int MAX_FIT_CHECKS = 200;

    private record Cause(String queue, String text) {}

    private record FitKey(String queue, Select select, Place place) {}

    /** The jobs that have the same cause. */
    private static final class AffectedJobs {
        final List<String> firstIds = new ArrayList<>();
        int count;
    }

    private final ClusterState view;
    private final QueueNodeMap queueNodes;
    private final JobComments comments;
    private final long lastNumber;
    private final Map<Cause, AffectedJobs> causes = new LinkedHashMap<>();
    private final Map<FitKey, Boolean> fitCache = new HashMap<>();
    private final Map<String, Double> lowestRates = new HashMap<>();
    private long lastCheckedJob = -1;

    UnrunnableJobCheck(ClusterState view, QueueNodeMap queueNodes, JobComments comments) {
        this.view = view;
        this.queueNodes = queueNodes;
        this.comments = comments;
        lastNumber = view.maxJobNumber();
    }

    /** Checks the next slice of jobs, and returns whether more remain. */
    boolean checkNextSlice() {
        int sized = fitCache.size();
        Iterator<Job> jobs = view.jobsAfter(lastCheckedJob).iterator();
        for (int seen = 0; jobs.hasNext() && seen < JOBS_PER_SLICE && fitCache.size() == sized; seen++) {
            Job job = jobs.next();
            lastCheckedJob = job.id();
            if (job.isPending() && view.queueOf(job).is(Queue.Type.EXECUTION)) {
                findCause(job).ifPresent(text -> addCause(new Cause(job.queue(), text), job));
            }
        }
        return jobs.hasNext() && lastCheckedJob < lastNumber;
    }

    Stream<Finding> findings() {
        return causes.entrySet().stream()
                .map(each -> ConfigCheckReport.Level.ERROR.finding(
                        Findings.nameList("job", each.getValue().firstIds, each.getValue().count),
                        "can never run in queue " + each.getKey().queue() + ": "
                                + each.getKey().text(),
                        "see qwhy '" + each.getValue().firstIds.get(0)
                                + "'; ask for less with qalter, or qmove or qdel"));
    }

    private void addCause(Cause cause, Job job) {
        if (causes.size() < MAX_CAUSES || causes.containsKey(cause)) {
            AffectedJobs affected = causes.computeIfAbsent(cause, absent -> new AffectedJobs());
            affected.count++;
            if (affected.firstIds.size() < Findings.MAX_NAMES) {
                affected.firstIds.add(view.fullIdOf(job.id()));
            }
        }
    }

    private Optional<String> findCause(Job job) {
        Optional<String> limit = view.quotas().applyingTo(LimitKind.RUN, job).stream()
                .filter(quota -> quota.takenBy(job) > quota.maxAmount())
                .findFirst()
                .map(quota -> "one job alone is over " + quota.settingText());
        return limit.or(() -> overBudget(job))
                .or(() -> comments.reason(view, job) instanceof Reason.Never never
                        ? Optional.of(never.text())
                        : Optional.empty())
                .or(() -> comments.serverSideReason(view, job).isPresent() ? checkUnscheduled(job) : Optional.empty());
    }

    private Optional<String> overBudget(Job job) {
        for (BudgetAccount account : view.budgets().accountsOf(job)) {
            Budget budget = account.budget();
            if (budget.blocksJobsWhenSpent()) {
                Job shortest = job.withRequest(job.request().withMinWalltime());
                double rate = lowestRates.computeIfAbsent(
                        job.queue(), queue -> queueNodes.lowestChargeRate(view.queueOf(job)));
                double allowance = budget.term().allowance();
                if (BudgetFit.shortfall(view, account, shortest, ChargeBasis.asRequested(rate), allowance)
                        .isPresent()) {
                    return Optional.of((shortest.request().walltimeSeconds().isEmpty() ? "with no walltime, " : "")
                            + "one job alone costs more than all of budget " + budget.name());
                }
            }
        }
        return Optional.empty();
    }

    /** Checks the fit of a job that no scheduler has evaluated, such as one that is held or whose queue is stopped. */
    private Optional<String> checkUnscheduled(Job job) {
        Queue queue = view.queueOf(job);
        ResourceRequest request = EffectiveRequest.of(view, job);
        return checkPool(Reason.Level.QUEUE, queue, request)
                .or(() -> checkPool(Reason.Level.SERVER, view.server(), request))
                .map(Reason::text)
                .or(() -> mightFit(queue, request)
                        ? Optional.empty()
                        : Optional.of("its nodes could not hold the request even if all were idle"));
    }

    private Optional<Reason> checkPool(Reason.Level level, ConfigObject pool, ResourceRequest request) {
        Resources available = pool.settings().resources(Queue.RESOURCES_AVAILABLE);
        return PoolFit.check(view.catalog(), level, available, Resources.NONE, request);
    }

    /** Returns true for a queue with no nodes, because that is reported as a separate finding. */
    private boolean mightFit(Queue queue, ResourceRequest request) {
        FitKey key = new FitKey(queue.name(), request.select(), request.place());
        if (fitCache.size() < MAX_FIT_CHECKS && !fitCache.containsKey(key)) {
            List<Node> nodes = queueNodes.usesOnlyOwnNodes(queue) ? queueNodes.nodesOf(queue) : List.of();
            fitCache.put(key, nodes.isEmpty() || CapacityEstimate.mightFit(view, request, nodes));
        }
        return fitCache.getOrDefault(key, true);
    }
}
