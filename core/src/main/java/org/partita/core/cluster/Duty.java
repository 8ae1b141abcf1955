package org.partita.core.cluster;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import java.util.List;

/** Why a scheduler exists, and which of its partitions' queues are its own. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Duty {
    /**
     * It is the default scheduler or an admin's, and has a policy and a fairshare tree of its own.
     *
     * @param ceded the queues that have been split off from it
     */
    @JsonTypeName("Principal")
    record Principal(List<String> ceded) implements Duty {}

    /** It is a deputy of the default scheduler, for a partition that has no other. */
    @JsonTypeName("StandIn")
    record StandIn() implements Duty {}

    /** It is a deputy of the default scheduler, for some of the queues that are in no partition. */
    @JsonTypeName("Split")
    record Split(List<String> queues) implements Duty {}

    default boolean covers(String queue) {
        return this instanceof Principal principal
                ? !principal.ceded().contains(queue)
                : !(this instanceof Split split) || split.queues().contains(queue);
    }
}
