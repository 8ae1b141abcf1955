package org.partita.server.machine.job;

import java.util.List;
import java.util.Optional;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Output;
import org.partita.core.job.Owner;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.core.value.Span;

/** A job of nobody's that stands for a newcomer to a queue: the queue's defaults or minimums, for an hour if it may. */
public final class SmallJob {
    private static final long HOUR = 3600;
    private static final Owner NOBODY = new Owner("nobody", List.of("nobody"), "localhost");

    private SmallJob() {}

    /** None if the queue would refuse it. Access lists are not applied. */
    public static Optional<Job> in(ClusterState state, Queue queue, long now) {
        Settings server = state.server().settings();
        Resources defaults = queue.settings().resources(Queue.RESOURCES_DEFAULT);
        Resources least = queue.leastResources(state.server());
        Resources most = queue.settings().resources(Queue.RESOURCES_MAX).orElse(server.resources(Server.RESOURCES_MAX));
        long walltime = Math.max(
                least.amount(BuiltIn.WALLTIME),
                most.has(BuiltIn.WALLTIME) ? Math.min(HOUR, most.amount(BuiltIn.WALLTIME)) : HOUR);
        Resources given = least.except(defaults).with(BuiltIn.WALLTIME, new Span(walltime));
        if (!given.has(BuiltIn.NCPUS) && !defaults.has(BuiltIn.NCPUS) && most.has(BuiltIn.NCPUS)) {
            // Otherwise the maximum would serve as the default.
            given = given.with(BuiltIn.NCPUS, new Count(1));
        }
        Admission admission = new Admission(
                state,
                NOBODY,
                given,
                (into, request) -> Job.submitted(JobIds.TRIAL, spec(request), into.name(), Holds.NONE, now));
        try {
            return Optional.of(Job.submitted(
                    JobIds.TRIAL, spec(admission.request(queue, defaults)), queue.name(), Holds.NONE, now));
        } catch (Refusal refused) {
            return Optional.empty();
        }
    }

    private static JobSpec spec(Request request) {
        return new JobSpec(
                "small",
                NOBODY,
                request,
                new Output("/dev/null", "/dev/null", "n", "n"),
                JobSpec.DEFAULT_PROJECT,
                null,
                0,
                true,
                null,
                Settings.NONE);
    }
}
