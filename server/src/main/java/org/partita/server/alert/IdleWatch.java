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
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.job.JobState;
import org.partita.core.state.ClusterState;
import org.partita.server.link.SchedLinks;
import org.partita.server.status.JobComments;
import org.partita.server.writer.Writer;

/**
 * Finds jobs that are said to lack nodes, or have not been looked at, though the server would start them on idle ones.
 * Any other reason is the scheduler's policy, and is believed. A survey takes one slice of the jobs.
 */
final class IdleWatch {
    private static final int LOOKS_A_SURVEY = 30 / Alerts.SECONDS_A_LOOK;
    private static final int SURVEYS_TO_CONFIRM = 3;
    private static final int SURVEYS_A_REPAIR = 20;
    private static final int JOBS_A_SURVEY = 2000;
    private static final int TRIALS_A_SURVEY = 20;

    private static final Set<Reason> DOUBTED = Set.of(
            Obstacle.NOT_YET_CONSIDERED.reason(),
            Obstacle.TOO_FEW_FREE_NODES.reason(),
            Obstacle.TOO_FEW_NODES.reason(),
            Obstacle.NODES_IN_USE.reason());

    /** A job that could have started in so many surveys running. */
    private record Suspect(long job, int surveys, String detail) {}

    private final Writer writer;
    private final SchedLinks scheds;
    private final JobComments comments;
    private Map<String, Suspect> byQueue = Map.of();
    private Map<String, String> troubles = Map.of();
    private long lastSeen = -1;
    private long looks;

    IdleWatch(Writer writer, SchedLinks scheds, JobComments comments) {
        this.writer = writer;
        this.scheds = scheds;
        this.comments = comments;
    }

    /** Says what is wrong, by partition. */
    Map<String, String> look() {
        if (++looks % LOOKS_A_SURVEY == 0) {
            byQueue = survey(writer.view());
            troubles = repair(writer.view());
        }
        return troubles;
    }

    private Map<String, Suspect> survey(ClusterState view) {
        IdleNodes idle = new IdleNodes(view, writer.now());
        Map<String, Suspect> found = new TreeMap<>();
        byQueue.values()
                .forEach(earlier -> view.job(earlier.job())
                        .filter(job -> isDoubted(view, job))
                        .ifPresent(job -> suspect(view, idle, job, earlier.surveys() + 1)
                                .ifPresent(again -> found.put(job.queue(), again))));
        Set<JobClass> tried = new HashSet<>();
        Iterator<Job> jobs = view.jobsAfter(lastSeen).iterator();
        for (int seen = 0; jobs.hasNext() && seen < JOBS_A_SURVEY && tried.size() < TRIALS_A_SURVEY; seen++) {
            Job job = jobs.next();
            lastSeen = job.id();
            if (!found.containsKey(job.queue()) && isDoubted(view, job) && tried.add(JobClass.of(job))) {
                suspect(view, idle, job, 1).ifPresent(first -> found.put(job.queue(), first));
            }
        }
        lastSeen = jobs.hasNext() ? lastSeen : -1;
        return found;
    }

    private boolean isDoubted(ClusterState view, Job job) {
        if (!(job.state() instanceof JobState.Queued)) {
            return false;
        }
        Reason given = comments.reason(view, job);
        Reason reason = given instanceof Reason.Never never ? never.cause() : given;
        return DOUBTED.contains(reason)
                || (reason instanceof Reason.Insufficient lack && lack.level() == Reason.Level.NODE)
                || reason instanceof Reason.NodeUnusable
                || reason instanceof Reason.NoScheduler;
    }

    private Optional<Suspect> suspect(ClusterState view, IdleNodes idle, Job job, int surveys) {
        return idle.placeFor(job.next())
                .map(nodes -> new Suspect(
                        job.id(),
                        surveys,
                        "job " + view.idOf(job.id()) + " could start on " + nodes.get(0) + ", and its comment is: "
                                + comments.reason(view, job).text()));
    }

    /** A scheduler whose picture of the cluster has gone wrong gets a new one. */
    private Map<String, String> repair(ClusterState view) {
        Map<String, String> confirmed = new HashMap<>();
        Set<String> misled = new TreeSet<>();
        byQueue.forEach((name, suspect) -> {
            Queue queue = view.queue(name).orElseThrow();
            if (suspect.surveys() >= SURVEYS_TO_CONFIRM) {
                confirmed.putIfAbsent(queue.partition(), suspect.detail());
            }
            if (suspect.surveys() % SURVEYS_A_REPAIR == SURVEYS_TO_CONFIRM) {
                view.schedOf(queue).ifPresent(sched -> misled.add(sched.name()));
            }
        });
        misled.forEach(scheds::refresh);
        return confirmed;
    }
}
