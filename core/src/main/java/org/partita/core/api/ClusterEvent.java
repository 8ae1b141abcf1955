package org.partita.core.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * One change, as reported by the event stream.
 *
 * @param at seconds since 1970
 * @param kind job, reservation, or qmgr's word for an object
 * @param id a full id, or an object's name
 * @param actor for a job or a reservation: user@host, server, "sched NAME" or "mom NODE"
 * @param removed whether the subject no longer exists
 * @param job the job after the change
 */
@ApiSchema(name = "ClusterEvent", description = "One change to the cluster, as the event stream sends it.")
public record ClusterEvent(
        long revision,
        long at,
        String kind,
        String id,
        String action,
        @Nullable String actor,
        boolean removed,
        @Nullable JobSummary job) {
    public static final String JOB = "job";
    public static final String RESERVATION = "reservation";

    @ApiSchema(
            name = "ClusterEventJobSummary",
            description =
                    "The main attributes of the job that an event is about, with the names and types that they have in a job.")
    public record JobSummary(
            @JsonProperty("Job_Name") String name,
            @JsonProperty("Job_Owner") String owner,
            String queue,
            char jobState,
            @JsonProperty("Hold_Types") String holds,
            @Nullable String execVnode,
            @JsonProperty("Exit_status") @Nullable Integer exitStatus,
            @Nullable String deletedBy) {}
}
