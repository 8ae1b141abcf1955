package org.partita.server.machine.job;

import java.util.stream.Stream;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;

/** Holds an array to max_array_size. */
final class ArraySize {
    private ArraySize() {}

    static void check(ClusterState state, Job job) {
        if (job.isArray()) {
            Stream.<Configured>of(state.queueOf(job), state.server())
                    .forEach(owner -> owner.settings()
                            .find(Server.MAX_ARRAY_SIZE)
                            .filter(most -> job.copies() > most)
                            .ifPresent(most -> {
                                throw ErrorCode.ARRAY_TOO_LARGE.because(
                                        owner.kind().word() + " " + owner.name() + " has max_array_size = " + most);
                            }));
        }
    }
}
