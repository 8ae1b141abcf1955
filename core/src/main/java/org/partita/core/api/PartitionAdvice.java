package org.partita.core.api;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * Suggests how to divide the queues and nodes that are in no partition into independent partitions.
 *
 * @param directives the qmgr directives that do so, in order; empty if there is nothing to gain
 */
@ApiSchema(
        name = "PartitionAdvice",
        description = "The natural partitions among the queues and nodes that are in none.")
public record PartitionAdvice(List<Group> groups, List<String> notes, List<String> directives) {
    /**
     * A group of queues and nodes that competes with no other group.
     *
     * @param partition the partition that the group should become; absent if it stays with the default scheduler
     * @param staysBecause why it stays
     */
    @ApiSchema(name = "PartitionAdviceGroup", description = "Queues and nodes that compete with no others.")
    public record Group(
            List<String> queues,
            List<String> nodes,
            @Nullable String partition,
            @Nullable String staysBecause) {}
}
