package org.partita.commands.qselect;

import static org.partita.core.job.JobAttributes.ARRAY;
import static org.partita.core.job.JobAttributes.STATE;
import static org.partita.core.job.JobAttributes.TORQUE_ARRAY;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.partita.client.http.ApiClient;
import org.partita.commands.query.JobListReader;
import org.partita.commands.query.JobQueryFilter;
import org.partita.core.attribute.Attribute;

/**
 * Selects an array that was submitted with Torque's -t by the states of its subjobs. The batchtools client treats an
 * array that is not listed as lost.
 */
final class TorqueArraySelector {
    private TorqueArraySelector() {}

    /** Lists the jobs of a queue that are in the filter's states, with the subjobs of such arrays in place of the arrays. */
    static void select(
            ApiClient server,
            String queue,
            JobQueryFilter filter,
            List<Attribute<?>> requiredAttributes,
            JobListReader.Sink sink) {
        List<String> arrays = new ArrayList<>();
        List<Attribute<?>> fields = Stream.<Attribute<?>>concat(
                        requiredAttributes.stream(), Stream.of(STATE, ARRAY, TORQUE_ARRAY))
                .toList();
        JobListReader.Sink inStates = job -> {
            if (job.text(STATE).filter(filter.states()::contains).isPresent()) {
                sink.add(job);
            }
        };
        new JobListReader(server, fields, job -> {
                    if (job.isTrue(ARRAY) && job.isTrue(TORQUE_ARRAY)) {
                        arrays.add(job.name());
                    } else {
                        inStates.add(job);
                    }
                })
                .readQueue(queue, new JobQueryFilter(filter.owners(), filter.states() + "B", filter.history(), false));
        // An array that has ended meanwhile has nothing to list.
        new JobListReader(server, fields, job -> {
                    if (!job.isTrue(ARRAY)) {
                        inStates.add(job);
                    }
                })
                .readByIds(arrays, new JobQueryFilter(filter.owners(), "", filter.history(), true));
    }
}
