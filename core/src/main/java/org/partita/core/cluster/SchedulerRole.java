package org.partita.core.cluster;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;

/** Why a scheduler exists, and which queues of its partitions it serves. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface SchedulerRole {
    /**
     * The default scheduler, or one that an admin created. It has its own policy and fairshare tree.
     *
     * @param ceded the queues that have been split off to automatic schedulers
     */
    @JsonTypeName("Principal")
    record Regular(List<String> ceded) implements SchedulerRole {}

    /** An automatic scheduler that uses the default scheduler's policy, for a partition that has no other scheduler. */
    @JsonTypeName("StandIn")
    record AutoForPartition() implements SchedulerRole {}

    /**
     * An automatic scheduler that uses the default scheduler's policy, for some of the queues that are in no partition.
     */
    @JsonTypeName("Split")
    record AutoForQueues(List<String> queues) implements SchedulerRole {}

    default boolean covers(String queue) {
        return this instanceof Regular regular
                ? !regular.ceded().contains(queue)
                : !(this instanceof AutoForQueues autoForQueues)
                        || autoForQueues.queues().contains(queue);
    }
}
