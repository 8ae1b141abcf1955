package org.partita.core.state;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;

/**
 * An index of the guest jobs, which run on other partitions' nodes, and of those nodes. Only {@link ClusterState}
 * changes it.
 */
public final class LoanIndex {
    private final NavigableMap<Long, Job> guests = new TreeMap<>();
    private final Map<String, Map<String, Integer>> partsByLenderAndNode = new HashMap<>();

    /** The guest jobs, in the order of submission. */
    public Collection<Job> guests() {
        return Collections.unmodifiableCollection(guests.values());
    }

    /** The nodes of a partition that have guests. */
    public Set<String> nodesLentBy(String partition) {
        return Collections.unmodifiableSet(
                partsByLenderAndNode.getOrDefault(partition, Map.of()).keySet());
    }

    void count(Job job, int sign) {
        for (Placement.Part part :
                job.activeRun().map(run -> run.placement().parts()).orElse(List.of())) {
            if (part.lender() != null) {
                guests.compute(job.id(), (id, before) -> sign > 0 ? job : null);
                partsByLenderAndNode
                        .computeIfAbsent(part.lender(), lender -> new TreeMap<>())
                        .merge(part.node(), sign, ClusterConfig::sumUnlessZero);
            }
        }
    }
}
