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
 * @param reasons one for each class that has jobs left waiting
 * @param finished false if the pass ran out of time
 * @param steadyUntil when time alone calls for another pass; Long.MAX_VALUE if never
 * @param depth how many jobs it tried
 * @param waiting how many were in line
 */
public record Decision(
        List<FromSched.Start> starts,
        List<FromSched.TopJob> topJobs,
        List<FromSched.ClassReason> reasons,
        boolean finished,
        long steadyUntil,
        int depth,
        int waiting,
        Lent lent) {
    /** Nothing for a job that starts. */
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
