package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Outcome;
import org.partita.core.json.ApiSchema;

/**
 * What has happened to a job, the oldest first.
 *
 * @param cut whether older events were left out
 * @param waits why it waits now, if it does
 */
@ApiSchema(name = "JobTrace", description = "The events of a job, the oldest first.")
public record JobTrace(
        String id,
        List<Event> events,
        boolean cut,
        @Nullable String waits) {

    /**
     * One change, with the job as that left it. Removal from history leaves no job.
     *
     * @param actor user@host, server, "sched NAME" or "mom NODE"
     */
    @ApiSchema(
            name = "JobTraceEvent",
            description =
                    "One change to a job, with the job as that left it. The event of its removal from history has no job.")
    public record Event(
            long at, String action, String actor, @Nullable After job) {}

    @ApiSchema(name = "JobTraceAfter", description = "A job as an event left it. Times are seconds since 1970.")
    public record After(
            String queue,
            char state,
            String holds,
            int runCount,
            @Nullable String comment,
            @Nullable Long startedAt,
            @Nullable String execVnode,
            @Nullable Outcome outcome) {}
}
