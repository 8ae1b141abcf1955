package org.partita.commands.qselect;

import static org.partita.core.job.JobAttributes.ARRAY;
import static org.partita.core.job.JobAttributes.STATE;
import static org.partita.core.job.JobAttributes.TORQUE_ARRAY;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.partita.commands.client.Client;
import org.partita.commands.query.JobFilter;
import org.partita.commands.query.JobReader;
import org.partita.core.attribute.Attribute;

/** An array that was made with Torque's -t is selected by the states of its subjobs. batchtools takes one that is not listed to be lost. */
final class TorqueArrays {
    private TorqueArrays() {}

    /** Lists the jobs of a queue that are in the filter's states, with the subjobs of such arrays in place of the arrays. */
    static void select(Client server, String queue, JobFilter filter, List<Attribute<?>> needs, JobReader.Sink sink) {
        List<String> arrays = new ArrayList<>();
        List<Attribute<?>> fields = Stream.<Attribute<?>>concat(needs.stream(), Stream.of(STATE, ARRAY, TORQUE_ARRAY))
                .toList();
        JobReader.Sink inStates = job -> {
            if (job.text(STATE).filter(filter.states()::contains).isPresent()) {
                sink.add(job);
            }
        };
        new JobReader(server, fields, job -> {
                    if (job.is(ARRAY) && job.is(TORQUE_ARRAY)) {
                        arrays.add(job.name());
                    } else {
                        inStates.add(job);
                    }
                })
                .inQueue(queue, new JobFilter(filter.owners(), filter.states() + "B", filter.history(), false));
        // An array that has ended meanwhile has nothing to list.
        new JobReader(server, fields, job -> {
                    if (!job.is(ARRAY)) {
                        inStates.add(job);
                    }
                })
                .withIds(arrays, new JobFilter(filter.owners(), "", filter.history(), true));
    }
}
