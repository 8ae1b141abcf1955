package org.partita.server.link;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.wire.FromSched;

/** A scheduler's latest plan, indexed for look-up by job. */
public record PublishedPlan(Map<Long, FromSched.TopJob> topJobs, Map<JobClass, FromSched.ClassReason> reasons) {
    static final PublishedPlan NONE = new PublishedPlan(Map.of(), Map.of());

    static PublishedPlan of(FromSched.Plan plan) {
        Map<Long, FromSched.TopJob> topJobs = new HashMap<>();
        Map<JobClass, FromSched.ClassReason> reasons = new HashMap<>();
        plan.topJobs().forEach(top -> topJobs.put(top.job(), top));
        plan.reasons().forEach(entry -> reasons.put(entry.jobs(), entry));
        return new PublishedPlan(topJobs, reasons);
    }

    /**
     * Returns when and where a job is expected to start, if it is a top job or the next subjob of an array that is at
     * its run limit.
     */
    public Optional<FromSched.TopJob> topJob(Job job) {
        return Optional.ofNullable(topJobs.get(job.id()))
                .or(() -> job.isSubjob()
                        ? ofClass(job).map(FromSched.ClassReason::estimate).filter(next -> next.job() == job.id())
                        : Optional.empty());
    }

    public Optional<Reason> reason(Job job) {
        return topJob(job).map(FromSched.TopJob::reason).or(() -> ofClass(job).map(FromSched.ClassReason::reason));
    }

    private Optional<FromSched.ClassReason> ofClass(Job job) {
        return Optional.ofNullable(reasons.get(JobClass.of(job)));
    }
}
