package org.partita.server.state;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobOutcome;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;

/**
 * A change with its cause, which becomes a row of the event table.
 *
 * @param payload present when a job is submitted
 * @param endedRun how the job's run ended, if the change takes it off its nodes
 * @param records what features have derived from the change; see {@link RecordDeriver}
 */
public record ChangeEntry(
        Change change,
        ChangeAction action,
        Actor actor,
        long at,
        @Nullable JobPayload payload,
        @Nullable JobOutcome endedRun,
        List<Record> records) {

    public <T extends Record> List<T> records(Class<T> type) {
        // This is asked for each type and each entry of a commit, and most entries have none of a type.
        List<T> found = new ArrayList<>(0);
        for (Record record : records) {
            if (type.isInstance(record)) {
                found.add(type.cast(record));
            }
        }
        return found;
    }

    public ChangeEntry with(ChangeAction newAction, List<Record> newRecords) {
        return new ChangeEntry(change, newAction, actor, at, payload, endedRun, newRecords);
    }
}
