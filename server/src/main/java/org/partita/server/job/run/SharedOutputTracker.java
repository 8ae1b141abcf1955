package org.partita.server.job.run;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.partita.core.job.FileLocation;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.OutputSpec;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.OutputGroup;

/**
 * Tracks which jobs share an output file, so that none of them truncates it. A job joins the group of the jobs that
 * were unfinished when it was submitted, or had only just finished, as in a loop of qsub. This is not stored: even
 * without it, a job replaces nothing that was written after its submission.
 */
final class SharedOutputTracker {
    /** How long a group stays open after its last job has ended, unless a blocking qsub waited for that job. */
    static final long LINGER_SECONDS = 5;

    private static final int MAX_IDLE_GROUPS = 10_000;

    private static final class Group {
        final Set<Long> running = new HashSet<>();
        long firstJob = Long.MAX_VALUE;
        long lastJob;
        long since = Long.MAX_VALUE;

        /**
         * When no job of the group is running, a job still joins if its number is at most openToJob, or if it was
         * submitted before openUntil.
         */
        long openToJob;

        long openUntil;
    }

    private final Map<String, Group> busy = new HashMap<>();
    private final Map<String, Group> idle = new LinkedHashMap<>();
    private final Map<Long, Set<String>> pathsByJob = new HashMap<>();
    private long latestJob;

    /** Call this for each run before it is launched. It is idempotent. */
    OutputGroup join(ClusterState view, Job job) {
        long number = JobIds.numberOf(job.id());
        latestJob = Math.max(latestJob, number);
        long firstJob = number;
        long since = job.submittedAt();
        StringBuilder shared = new StringBuilder();
        for (Map.Entry<String, String> stream : sharablePaths(view, job).entrySet()) {
            Group group = busy.computeIfAbsent(
                    stream.getValue(),
                    path -> Optional.ofNullable(idle.remove(path))
                            .filter(earlier -> number <= earlier.openToJob || job.submittedAt() < earlier.openUntil)
                            .orElseGet(Group::new));
            group.running.add(job.id());
            pathsByJob.computeIfAbsent(job.id(), id -> new HashSet<>()).add(stream.getValue());
            group.firstJob = Math.min(group.firstJob, number);
            group.lastJob = Math.max(group.lastJob, number);
            group.since = Math.min(group.since, job.submittedAt());
            firstJob = Math.min(firstJob, group.firstJob);
            since = Math.min(since, group.since);
            if (group.firstJob != group.lastJob || job.isSubjob()) {
                shared.append(stream.getKey());
            }
        }
        return new OutputGroup(firstJob, since, shared.toString());
    }

    void onJobSubmitted(long id) {
        latestJob = Math.max(latestJob, JobIds.numberOf(id));
    }

    /** Call this when a job's run has ended. */
    void leave(Job job, long now) {
        for (String path : Objects.requireNonNullElse(pathsByJob.remove(job.id()), Set.<String>of())) {
            Group group = busy.get(path);
            if (group != null && group.running.remove(job.id()) && group.running.isEmpty()) {
                boolean wasAwaited =
                        job.spec().options().find(JobAttributes.BLOCK).orElse(false);
                group.openToJob = latestJob;
                group.openUntil = wasAwaited ? 0 : now + LINGER_SECONDS;
                idle.put(path, busy.remove(path));
            }
        }
        while (idle.size() > MAX_IDLE_GROUPS) {
            idle.remove(idle.keySet().iterator().next());
        }
    }

    /** Forgets the running jobs, because the ends that were missed will never be announced. */
    void forgetRuns() {
        busy.clear();
        pathsByJob.clear();
    }

    /**
     * Returns the output paths that another job might also use, keyed by the stream's letter. The host is left out,
     * because hosts may share a file system.
     */
    private static Map<String, String> sharablePaths(ClusterState view, Job job) {
        OutputSpec named =
                view.job(JobIds.numberOf(job.id())).orElse(job).spec().output();
        Map<String, String> files = new TreeMap<>(Map.of("o", named.stdout(), "e", named.stderr()));
        files.entrySet()
                .removeIf(file -> file.getValue().endsWith("/")
                        || file.getValue().endsWith("/dev/null")
                        || file.getValue().endsWith("." + file.getKey() + job.id())
                        || (job.isSubjob() && file.getValue().contains(JobArray.INDEX_PLACEHOLDER))
                        || (named.keep().contains(file.getKey())
                                && !named.keep().contains("d")));
        files.replaceAll(
                (stream, file) -> normalizePath(FileLocation.parse(file).path()));
        return files;
    }

    /**
     * Normalizes the path as text only. Symbolic links can be resolved only on a node, which does so while the other
     * job runs.
     */
    private static String normalizePath(String path) {
        Deque<String> names = new ArrayDeque<>();
        for (String name : path.split("/", -1)) {
            if (name.equals("..") && !names.isEmpty()) {
                names.removeLast();
            } else if (!name.isEmpty() && !name.equals(".")) {
                names.add(name);
            }
        }
        return (path.startsWith("/") ? "/" : "") + String.join("/", names);
    }
}
