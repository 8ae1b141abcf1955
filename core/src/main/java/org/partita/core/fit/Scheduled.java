package org.partita.core.fit;

import java.util.List;
import org.partita.core.job.Job;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.request.Request;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;

/** What a job's scheduler takes it to ask for. */
public final class Scheduled {
    private Scheduled() {}

    /** The request, less the custom resources that the scheduler's "resources" leaves out. */
    public static Request request(ClusterState state, Job job) {
        return request(state, job.queue(), job.request());
    }

    public static Request request(ClusterState state, String queue, Request asked) {
        List<String> listed = state.queue(queue)
                .flatMap(state::schedOf)
                .map(sched -> sched.settings().list(PolicyAttributes.RESOURCES))
                .orElse(List.of());
        return listed.isEmpty()
                ? asked
                : asked.only(name -> BuiltIn.includes(name) || listed.stream().anyMatch(name::equalsIgnoreCase));
    }
}
