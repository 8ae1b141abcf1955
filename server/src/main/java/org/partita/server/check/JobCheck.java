package org.partita.server.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.api.CheckReport;
import org.partita.core.api.CheckReport.Finding;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.BudgetFit;
import org.partita.core.fit.Capacity;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.Scheduled;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.request.Place;
import org.partita.core.request.Request;
import org.partita.core.request.Select;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.server.status.JobComments;

/** Finds the jobs that no waiting can help. Those of a queue that have the same cause make one finding. */
final class JobCheck {
    private static final int JOBS_A_SLICE = 2000;
    private static final int MOST_CAUSES = 1000;

    /** Each costs a look at all of a queue's nodes. */
    private static final int MOST_SIZINGS = 200;

    private record Cause(String queue, String text) {}

    private record Sizing(String queue, Select select, Place place) {}

    /** The jobs of one cause. */
    private static final class Stuck {
        final List<String> firstIds = new ArrayList<>();
        int count;
    }

    private final ClusterState view;
    private final Layout layout;
    private final JobComments comments;
    private final long lastNumber;
    private final Map<Cause, Stuck> causes = new LinkedHashMap<>();
    private final Map<Sizing, Boolean> fits = new HashMap<>();
    private final Map<String, Double> lowestRates = new HashMap<>();
    private long lastSeen = -1;

    JobCheck(ClusterState view, Layout layout, JobComments comments) {
        this.view = view;
        this.layout = layout;
        this.comments = comments;
        lastNumber = view.lastNumber();
    }

    /** Takes one slice, and returns whether there are more. */
    boolean advance() {
        int sized = fits.size();
        Iterator<Job> jobs = view.jobsAfter(lastSeen).iterator();
        for (int seen = 0; jobs.hasNext() && seen < JOBS_A_SLICE && fits.size() == sized; seen++) {
            Job job = jobs.next();
            lastSeen = job.id();
            if (job.isPending() && view.queueOf(job).is(Queue.Type.EXECUTION)) {
                cause(job).ifPresent(text -> note(new Cause(job.queue(), text), job));
            }
        }
        return jobs.hasNext() && lastSeen < lastNumber;
    }

    Stream<Finding> findings() {
        return causes.entrySet().stream()
                .map(each -> CheckReport.Level.ERROR.about(
                        Words.some("job", each.getValue().firstIds, each.getValue().count),
                        "can never run in queue " + each.getKey().queue() + ": "
                                + each.getKey().text(),
                        "see qwhy '" + each.getValue().firstIds.get(0)
                                + "'; ask for less with qalter, or qmove or qdel"));
    }

    private void note(Cause cause, Job job) {
        if (causes.size() < MOST_CAUSES || causes.containsKey(cause)) {
            Stuck stuck = causes.computeIfAbsent(cause, absent -> new Stuck());
            stuck.count++;
            if (Words.wantsMore(stuck.firstIds)) {
                stuck.firstIds.add(view.idOf(job.id()));
            }
        }
    }

    private Optional<String> cause(Job job) {
        Optional<String> limit = view.quotas().of(Family.RUN, job).stream()
                .filter(quota -> quota.takenBy(job) > quota.mostAmount())
                .findFirst()
                .map(quota -> "one job alone is over " + quota.setting());
        return limit.or(() -> overBudget(job))
                .or(() -> comments.reason(view, job) instanceof Reason.Never never
                        ? Optional.of(never.text())
                        : Optional.empty())
                .or(() -> comments.standstill(view, job).isPresent() ? unplanned(job) : Optional.empty());
    }

    private Optional<String> overBudget(Job job) {
        return view.budgets().of(job).stream()
                .filter(purse -> purse.budget().stopsJobs())
                .filter(purse -> BudgetFit.lack(
                                view,
                                purse,
                                job.withRequest(job.request().shortest()),
                                ChargeBasis.asAsked(lowestRates.computeIfAbsent(
                                        job.queue(), queue -> layout.lowestRate(view.queueOf(job)))),
                                purse.budget().term().allowance())
                        .isPresent())
                .findFirst()
                .map(purse -> (job.request().shortest().walltimeSeconds().isEmpty() ? "with no walltime, " : "")
                        + "one job alone costs more than all of budget "
                        + purse.budget().name());
    }

    /** No scheduler has judged a job that is held, or whose queue is stopped. */
    private Optional<String> unplanned(Job job) {
        Queue queue = view.queueOf(job);
        Request request = Scheduled.request(view, job);
        return Stream.of(queue, view.server())
                .flatMap(each -> PoolFit.check(
                        view.catalog(),
                        each instanceof Queue ? Reason.Level.QUEUE : Reason.Level.SERVER,
                        each.settings().resources(Queue.RESOURCES_AVAILABLE),
                        Resources.NONE,
                        request)
                        .stream())
                .findFirst()
                .map(Reason::text)
                .or(() -> mightFit(queue, request)
                        ? Optional.empty()
                        : Optional.of("its nodes could not hold the request even if all were idle"));
    }

    /** A queue that has no nodes has a finding of its own. */
    private boolean mightFit(Queue queue, Request request) {
        Sizing sizing = new Sizing(queue.name(), request.select(), request.place());
        if (fits.size() < MOST_SIZINGS && !fits.containsKey(sizing)) {
            List<Node> nodes = layout.isConfined(queue) ? layout.nodesOf(queue) : List.of();
            fits.put(sizing, nodes.isEmpty() || Capacity.mightHold(view, request, nodes));
        }
        return fits.getOrDefault(sizing, true);
    }
}
