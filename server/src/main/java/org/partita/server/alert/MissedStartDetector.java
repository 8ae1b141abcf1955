package org.partita.server.alert;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobState;
import org.partita.core.state.ClusterState;
import org.partita.server.job.status.JobComments;
import org.partita.server.link.SchedLinks;
import org.partita.server.state.writer.ReadView;

/**
 * Detects queued jobs that the server would start on idle nodes, although their reason says that they lack nodes or
 * have not been considered yet. Any other reason is the scheduler's policy, and is trusted. Each scan covers one slice
 * of the jobs.
 */
final class MissedStartDetector {
    private static final int CHECKS_PER_SCAN = 30 / AlertMonitor.CHECK_INTERVAL_SECONDS;
    private static final int SCANS_TO_CONFIRM = 3;
    private static final int SCANS_PER_REPAIR = 20;
    private static final int MAX_JOBS_PER_SCAN = 2000;
    private static final int MAX_PLACEMENTS_PER_SCAN = 20;

    private static final Set<Reason> VERIFIED_REASONS = Set.of(
            ReasonCode.NOT_YET_CONSIDERED.reason(),
            ReasonCode.TOO_FEW_FREE_NODES.reason(),
            ReasonCode.TOO_FEW_NODES.reason(),
            ReasonCode.NODES_IN_USE.reason());

    /** A job that could have started in this many consecutive scans. */
    private record Suspect(long job, int scans, String detail) {}

    private final ReadView readView;
    private final SchedLinks scheds;
    private final JobComments comments;
    private Map<String, Suspect> byQueue = Map.of();
    private Map<String, String> problems = Map.of();
    private long lastScannedJob = -1;
    private long checkCount;

    MissedStartDetector(ReadView readView, SchedLinks scheds, JobComments comments) {
        this.readView = readView;
        this.scheds = scheds;
        this.comments = comments;
    }

    /** Returns the current problems, keyed by partition. */
    Map<String, String> check() {
        if (++checkCount % CHECKS_PER_SCAN == 0) {
            byQueue = scan(readView.view());
            problems = confirmAndResync(readView.view());
        }
        return problems;
    }

    private Map<String, Suspect> scan(ClusterState view) {
        IdleNodePlacer idle = new IdleNodePlacer(view, readView.now());
        Map<String, Suspect> found = new TreeMap<>();
        byQueue.values()
                .forEach(earlier -> view.job(earlier.job())
                        .filter(job -> needsVerifying(view, job))
                        .ifPresent(job -> tryPlacing(view, idle, job, earlier.scans() + 1)
                                .ifPresent(again -> found.put(job.queue(), again))));
        Set<JobClass> tried = new HashSet<>();
        Iterator<Job> jobs = view.jobsAfter(lastScannedJob).iterator();
        for (int seen = 0;
                jobs.hasNext() && seen < MAX_JOBS_PER_SCAN && tried.size() < MAX_PLACEMENTS_PER_SCAN;
                seen++) {
            Job job = jobs.next();
            lastScannedJob = job.id();
            if (!found.containsKey(job.queue()) && needsVerifying(view, job) && tried.add(JobClass.of(job))) {
                tryPlacing(view, idle, job, 1).ifPresent(first -> found.put(job.queue(), first));
            }
        }
        lastScannedJob = jobs.hasNext() ? lastScannedJob : -1;
        return found;
    }

    private boolean needsVerifying(ClusterState view, Job job) {
        if (!(job.state() instanceof JobState.Queued)) {
            return false;
        }
        Reason given = comments.reason(view, job);
        Reason reason = given instanceof Reason.Never never ? never.cause() : given;
        return VERIFIED_REASONS.contains(reason)
                || (reason instanceof Reason.Insufficient lack && lack.level() == Reason.Level.NODE)
                || reason instanceof Reason.NodeUnusable
                || reason instanceof Reason.NoScheduler;
    }

    private Optional<Suspect> tryPlacing(ClusterState view, IdleNodePlacer idle, Job job, int scans) {
        return idle.findPlacement(job.nextToStart())
                .map(nodes -> new Suspect(
                        job.id(),
                        scans,
                        "job " + view.fullIdOf(job.id()) + " could start on " + nodes.get(0) + ", and its comment is: "
                                + comments.reason(view, job).text()));
    }

    /**
     * Returns the confirmed problems, and sends a new snapshot to each scheduler whose view of the cluster seems to be
     * wrong.
     */
    private Map<String, String> confirmAndResync(ClusterState view) {
        Map<String, String> confirmed = new HashMap<>();
        Set<String> outOfSync = new TreeSet<>();
        byQueue.forEach((name, suspect) -> {
            Queue queue = view.queue(name).orElseThrow();
            if (suspect.scans() >= SCANS_TO_CONFIRM) {
                confirmed.putIfAbsent(queue.partition(), suspect.detail());
            }
            if (suspect.scans() % SCANS_PER_REPAIR == SCANS_TO_CONFIRM) {
                view.schedOf(queue).ifPresent(sched -> outOfSync.add(sched.name()));
            }
        });
        outOfSync.forEach(scheds::resendSnapshot);
        return confirmed;
    }
}
