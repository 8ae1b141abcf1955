package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobOutcome;
import org.partita.core.json.ApiSchema;

/**
 * The history of a job, oldest event first.
 *
 * @param cut whether older events were left out
 * @param waits why the job is waiting now, if it is
 */
@ApiSchema(name = "JobTrace", description = "The events of a job, the oldest first.")
public record JobTrace(
        String id,
        List<Event> events,
        boolean cut,
        @Nullable String waits) {

    /**
     * One change, with the job as it was afterwards. The job is absent if the change removed it from history.
     *
     * @param actor user@host, server, "sched NAME" or "mom NODE"
     */
    @ApiSchema(
            name = "JobTraceEvent",
            description =
                    "One change to a job, with the job as that left it. The event of its removal from history has no job.")
    public record Event(
            long at, String action, String actor, @Nullable JobAfterEvent job) {}

    @ApiSchema(name = "JobTraceAfter", description = "A job as an event left it. Times are seconds since 1970.")
    public record JobAfterEvent(
            String queue,
            char state,
            String holds,
            int runCount,
            @Nullable String comment,
            @Nullable Long startedAt,
            @Nullable String execVnode,
            @Nullable JobOutcome outcome) {}
}
