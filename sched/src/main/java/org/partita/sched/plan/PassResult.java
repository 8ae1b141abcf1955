package org.partita.sched.plan;

import java.util.List;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.wire.FromSched;

/**
 * The result of a pass.
 *
 * @param starts in the order in which the server must apply them
 * @param reasons one for each job class that has jobs left waiting
 * @param finished false if the pass timed out
 * @param stableUntil when the passing of time alone calls for another pass; Long.MAX_VALUE if never
 * @param jobsConsidered how many jobs the pass tried
 * @param waiting how many jobs were waiting
 */
public record PassResult(
        List<FromSched.Start> starts,
        List<FromSched.TopJob> topJobs,
        List<FromSched.ClassReason> reasons,
        boolean finished,
        long stableUntil,
        int jobsConsidered,
        int waiting,
        LendingDecision lending) {
    /** Returns why a job waits, or empty if it starts. */
    public Optional<Reason> reasonOf(Job job) {
        JobClass jobClass = JobClass.of(job);
        return topJobs.stream()
                .filter(top -> top.job() == job.id())
                .map(FromSched.TopJob::reason)
                .findFirst()
                .or(() -> starts.stream().anyMatch(start -> start.job() == job.id())
                        ? Optional.empty()
                        : reasons.stream()
                                .filter(entry -> entry.jobs().equals(jobClass))
                                .map(FromSched.ClassReason::reason)
                                .findFirst());
    }
}
