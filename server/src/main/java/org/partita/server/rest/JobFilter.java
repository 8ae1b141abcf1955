package org.partita.server.rest;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.config.Lookup;

/**
 * Which jobs a listing keeps.
 *
 * @param users empty for everyone's
 * @param states letters, or empty for all
 * @param history whether finished jobs count
 */
record JobFilter(@Nullable String queue, List<String> users, String states, boolean history) {
    static JobFilter of(Exchange exchange, ClusterState view) {
        Optional<String> queue = exchange.parameter("queue");
        boolean history = exchange.flag("history");
        queue.ifPresent(name -> Lookup.require(view, Kind.QUEUE, name));
        String states = String.join("", exchange.parameters("state"));
        if (!states.matches("[BEFHMQRSTUWX]*")) {
            throw ErrorCode.BAD_VALUE.because("state takes PBS's state letters, such as QH");
        }
        return new JobFilter(queue.orElse(null), exchange.parameters("user"), states, history);
    }

    boolean keeps(ClusterState view, Job job) {
        return (queue == null || queue.equals(job.queue()))
                && (users.isEmpty() || users.contains(job.spec().owner().user()))
                && hasState(view.letterOf(job));
    }

    /** Those of a job's subjobs that it might keep. */
    Indices subjobsOf(ClusterState view, Job job) {
        if (job.array() == null) {
            return Indices.NONE;
        }
        return states.matches("[RSE]+")
                ? Indices.of(view.kin().membersOf(job.id()).stream().mapToInt(JobIds::indexOf))
                : job.array().submitted();
    }

    /** For arrays whose subjobs may be in another state than they are. */
    JobFilter inAnyState() {
        return new JobFilter(queue, users, "", readsHistory());
    }

    boolean readsHistory() {
        return history && hasState('F');
    }

    private boolean hasState(char letter) {
        return states.isEmpty() || states.indexOf(letter) >= 0;
    }
}
