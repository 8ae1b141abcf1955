package org.partita.server.rest;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Flag;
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
        boolean history =
                exchange.parameter("history").map(text -> Flag.parse(text).on()).orElse(false);
        queue.ifPresent(name -> Lookup.require(view, Kind.QUEUE, name));
        String states = String.join("", exchange.parameters("state"));
        if (!states.matches("[BEFHMQRSTUWX]*")) {
            throw ErrorCode.BAD_VALUE.because("state takes PBS's state letters, such as QH");
        }
        return new JobFilter(queue.orElse(null), exchange.parameters("user"), states, history);
    }

    boolean keeps(Job job) {
        return (queue == null || queue.equals(job.queue()))
                && (users.isEmpty() || users.contains(job.spec().owner().user()))
                && hasState(job.state().letter());
    }

    boolean readsHistory() {
        return history && hasState('F');
    }

    private boolean hasState(char letter) {
        return states.isEmpty() || states.indexOf(letter) >= 0;
    }
}
