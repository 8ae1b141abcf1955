package org.partita.server.tree.wait;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;
import org.partita.server.job.status.JobComments;
import org.partita.server.link.SchedLinks;
import org.partita.server.state.writer.Writer;
import org.partita.server.tree.command.ReportDeadlocks;
import org.partita.server.tree.command.RequeueDeadlockVictim;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Detects deadlocks among waiting jobs, and requeues one job at a time until each is resolved. If that is impossible,
 * the jobs' comments say so.
 *
 * <p>A scan runs only while some scheduler reports a job that lacks nothing but the resources of waiting jobs.
 * {@link StuckJobAnalysis} then finds the stuck and the starved jobs. A partition with starved jobs is deadlocked if all its
 * waiters that keep resources are stuck, or if the stuck ones alone leave no room for any starved job. {@link Deadlock}
 * chooses the victim.
 */
public final class DeadlockDetector {
    private static final Logger LOG = LoggerFactory.getLogger(DeadlockDetector.class);

    /**
     * A rate limit. A scan reads every job that a waiting job needs, so the next scan is delayed by one second for each
     * this many jobs.
     */
    private static final int JOBS_SCANNED_PER_SECOND = 5000;

    private final Writer writer;
    private final WaitRegistry waitRegistry;
    private final JobComments comments;
    private final SchedLinks scheds;

    /** A scheduler publishes its plan a moment after its pass, so a deadlock must be seen in two consecutive scans. */
    private Set<String> suspectedPartitions = Set.of();

    private final Map<String, String> unresolvable = new HashMap<>();
    private long ticksToSkip;

    public DeadlockDetector(Writer writer, WaitRegistry waitRegistry, SchedLinks scheds, JobComments comments) {
        this.writer = writer;
        this.waitRegistry = waitRegistry;
        this.comments = comments;
        this.scheds = scheds;
    }

    /** Describes the deadlocks that cannot be resolved, by partition. */
    public Map<String, String> unresolvable() {
        return Map.copyOf(unresolvable);
    }

    /** Call this once a second. */
    public void tick() {
        if (ticksToSkip > 0) {
            ticksToSkip--;
            return;
        }
        ClusterState view = writer.view();
        Map<String, Deadlock> deadlocks =
                !view.childIndex().waitingJobs().isEmpty() && scheds.anyPlanHas(ReasonCode.HELD_BY_WAITERS.reason())
                        ? findDeadlocks(view)
                        : Map.of();
        Set<String> seenBefore = suspectedPartitions;
        suspectedPartitions = new HashSet<>(deadlocks.keySet());
        Map<RunId, String> stuck = new HashMap<>();
        unresolvable.clear();
        deadlocks.forEach((partition, deadlock) -> {
            if (seenBefore.contains(partition)) {
                deadlock.findResolution()
                        .ifPresentOrElse(
                                resolution -> {
                                    suspectedPartitions.remove(partition);
                                    LOG.warn(
                                            "Requeueing job {}, since waiting jobs hold the resources that job {} needs",
                                            view.fullIdOf(resolution.victim().id()),
                                            view.fullIdOf(
                                                    resolution.starvedJob().id()));
                                    writer.execute(new RequeueDeadlockVictim(
                                            resolution.victim().runId(),
                                            resolution.starvedJob().id()));
                                },
                                () -> {
                                    String starvedId = view.fullIdOf(
                                            deadlock.starved().get(0).id());
                                    deadlock.holders().forEach(holder -> stuck.put(holder.runId(), starvedId));
                                    unresolvable.put(
                                            partition,
                                            "job "
                                                    + view.fullIdOf(deadlock.holders()
                                                            .get(0)
                                                            .id())
                                                    + " is among those that hold the resources that job " + starvedId
                                                    + " needs");
                                });
            }
        });
        if (!stuck.isEmpty() || view.childIndex().waitingJobs().stream().anyMatch(Job::isReportedDeadlocked)) {
            writer.execute(new ReportDeadlocks(stuck));
        }
    }

    private Map<String, Deadlock> findDeadlocks(ClusterState view) {
        StuckJobAnalysis analysis =
                new StuckJobAnalysis(new WaitForGraph(view, waitRegistry), job -> comments.reason(view, job));
        ticksToSkip = analysis.needed().size() / JOBS_SCANNED_PER_SECOND;
        Function<Job, String> partition = job -> view.queueOf(job).partition();
        Map<String, List<Job>> holders = view.childIndex().waitingJobs().stream()
                .filter(Job::usesNodeResources)
                .collect(Collectors.groupingBy(partition));
        Map<String, Deadlock> deadlocks = new TreeMap<>();
        analysis.starved().stream().collect(Collectors.groupingBy(partition)).forEach((name, starved) -> {
            List<Job> here = holders.getOrDefault(name, List.of());
            Deadlock deadlock = new Deadlock(
                    view, analysis, here.stream().filter(analysis::isStuck).toList(), starved);
            if (!deadlock.holders().isEmpty()
                    && (deadlock.holders().size() == here.size() || deadlock.persistsAfterOthersEnd())) {
                deadlocks.put(name, deadlock);
            }
        });
        return deadlocks;
    }
}
