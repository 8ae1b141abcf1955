package org.partita.server.job.command;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import org.partita.core.cluster.Queue;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobSpec;
import org.partita.core.job.OutputSpec;
import org.partita.core.job.Owner;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.DurationValue;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;

/**
 * Builds a small hypothetical job that stands for a new submission to a queue. It has no real owner, and requests the
 * queue's defaults or minimums, for one hour if the queue allows that.
 */
public final class HypotheticalSmallJob {
    private static final long HOUR_SECONDS = 3600;
    private static final Owner NOBODY = new Owner("nobody", List.of("nobody"), "localhost");

    private HypotheticalSmallJob() {}

    /** Returns empty if the queue would refuse the job. Access lists are not applied. */
    public static Optional<Job> forQueue(ClusterState state, Queue queue, long now) {
        Resources defaults = queue.settings().resources(Queue.RESOURCES_DEFAULT);
        Resources min = queue.minResources(state.server());
        Resources max = QueueResourceBounds.maxResources(state.server(), queue);
        long walltime = Math.max(
                min.amount(BuiltInResources.WALLTIME),
                max.has(BuiltInResources.WALLTIME)
                        ? Math.min(HOUR_SECONDS, max.amount(BuiltInResources.WALLTIME))
                        : HOUR_SECONDS);
        Resources given = min.except(defaults).with(BuiltInResources.WALLTIME, new DurationValue(walltime));
        if (!given.has(BuiltInResources.NCPUS)
                && !defaults.has(BuiltInResources.NCPUS)
                && max.has(BuiltInResources.NCPUS)) {
            // Otherwise the maximum would serve as the default.
            given = given.with(BuiltInResources.NCPUS, new IntegerValue(1));
        }
        BiFunction<Queue, ResourceRequest, Job> probe = (into, request) -> {
            JobSpec spec = new JobSpec("small", NOBODY, request, OutputSpec.DISCARDED, JobSpec.DEFAULT_PROJECT);
            return Job.submitted(JobIds.DRY_RUN_ID, spec, into.name(), Holds.NONE, now);
        };
        QueueAdmission admission = new QueueAdmission(state, NOBODY, given, probe);
        try {
            return Optional.of(probe.apply(queue, admission.buildRequest(queue, defaults)));
        } catch (Refusal refused) {
            return Optional.empty();
        }
    }
}
