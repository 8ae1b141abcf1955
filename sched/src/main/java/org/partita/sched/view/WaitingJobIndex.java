package org.partita.sched.view;

import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;

/** Indexes the queued and suspended jobs by job class. */
final class WaitingJobIndex {
    private final Map<JobClass, JobClassQueue> classQueues = new LinkedHashMap<>();
    private final Map<Long, JobClassQueue> classQueuesByJob = new HashMap<>();

    Collection<JobClassQueue> classQueues() {
        return classQueues.values();
    }

    /** Adds a job if it is queued or suspended. */
    void track(Job job) {
        if (job.needsScheduling()) {
            JobClassQueue classQueue = classQueues.computeIfAbsent(JobClass.of(job), JobClassQueue::new);
            classQueue.add(job);
            classQueuesByJob.put(job.id(), classQueue);
        }
    }

    void untrack(Job job) {
        JobClassQueue classQueue = classQueuesByJob.remove(job.id());
        if (classQueue != null && !classQueue.remove(job)) {
            classQueues.remove(classQueue.jobClass());
        }
    }
}
