package org.partita.server.store;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.json.Json;
import org.partita.core.state.Change;
import org.partita.server.machine.Entry;

/**
 * What a row of the event table says about the thing that changed.
 *
 * @param detail JSON: a job's new state, or the object as it now is
 */
record Event(String kind, String name, @Nullable String detail) {
    private static final String JOB = "job";

    record JobDetail(
            String queue,
            JobState state,
            Holds holds,
            int runCount,
            @Nullable String comment) {}

    static Event of(Entry entry) {
        Change change = entry.change();
        if (change instanceof Change.PutJob put) {
            Job job = put.job();
            JobDetail detail = new JobDetail(job.queue(), job.state(), job.holds(), job.runCount(), job.comment());
            return new Event(JOB, Long.toString(job.id()), Json.text(detail));
        }
        if (change instanceof Change.RemoveJob remove) {
            return new Event(JOB, Long.toString(remove.id()), null);
        }
        if (change instanceof Change.Put put) {
            return new Event(put.object().kind().word(), put.object().name(), Json.text(put.object()));
        }
        Change.Remove remove = (Change.Remove) change;
        return new Event(remove.kind().word(), remove.name(), null);
    }
}
