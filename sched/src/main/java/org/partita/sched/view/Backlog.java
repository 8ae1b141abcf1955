package org.partita.sched.view;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;

/** The jobs that wait for room, by class. */
final class Backlog {
    private final Map<JobClass, Line> lines = new LinkedHashMap<>();
    private final Map<Long, Line> linesByJob = new HashMap<>();

    Collection<Line> lines() {
        return lines.values();
    }

    /** Adds a job if it is queued or suspended. */
    void track(Job job) {
        if (job.awaitsRoom()) {
            Line line = lines.computeIfAbsent(JobClass.of(job), Line::new);
            line.add(job);
            linesByJob.put(job.id(), line);
        }
    }

    void untrack(Job job) {
        Line line = linesByJob.remove(job.id());
        if (line != null && !line.remove(job)) {
            lines.remove(line.jobClass());
        }
    }
}
