package org.partita.server.job.command;

import java.util.stream.Stream;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;

/** Enforces the max_array_size of the queue and the server. */
final class ArraySizeCheck {
    private ArraySizeCheck() {}

    static void check(ClusterState state, Job job) {
        if (job.isArray()) {
            Stream.<ConfigObject>of(state.queueOf(job), state.server())
                    .forEach(owner -> owner.settings()
                            .find(Server.MAX_ARRAY_SIZE)
                            .filter(max -> job.instanceCount() > max)
                            .ifPresent(max -> {
                                throw ErrorCode.ARRAY_TOO_LARGE.because(
                                        owner.kind().keyword() + " " + owner.name() + " has max_array_size = " + max);
                            }));
        }
    }
}
