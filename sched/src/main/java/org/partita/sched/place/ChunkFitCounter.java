package org.partita.sched.place;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.request.Place;
import org.partita.sched.timeline.HostSlots;
import org.partita.sched.timeline.NodeSlot;

/**
 * Counts how many chunks of one group the nodes could take if the job had no other chunks. Too low a count proves that
 * the job does not fit. One node's count can be updated without visiting the others.
 */
final class ChunkFitCounter {
    private final ResourceDemand demand;
    private final ChunkGroup group;
    private final Map<NodeSlot, Integer> byNodeSlot = new HashMap<>();
    private final Map<HostSlots, Long> byHost = new HashMap<>();
    private long total;

    private ChunkFitCounter(ResourceDemand demand, ChunkGroup group) {
        this.demand = demand;
        this.group = group;
    }

    /**
     * Returns one empty counter for the job as a whole and then, if it has several chunk groups, one for each group.
     */
    static Stream<ChunkFitCounter> allOf(ResourceDemand demand) {
        List<ChunkGroup> several = demand.chunkGroups().size() == 1 ? List.of() : demand.chunkGroups();
        return Stream.concat(Stream.of(demand.lowerBound()), several.stream())
                .map(group -> new ChunkFitCounter(demand, group));
    }

    boolean isEnough() {
        return total >= group.count();
    }

    /** Counts nodes until the total is enough, and returns whether it got there. */
    boolean countUntilEnough(CandidateNodes candidates, NodeAvailability availability) {
        for (int at = candidates.next(group, 0); at >= 0; at = candidates.next(group, at + 1)) {
            recount(candidates.at(at), availability);
            if (isEnough()) {
                return true;
            }
        }
        return false;
    }

    Stream<NodeSlot> slotsWithRoom() {
        return byNodeSlot.keySet().stream();
    }

    void recount(NodeSlot nodeSlot, NodeAvailability availability) {
        int fitting = availability.chunksThatFit(nodeSlot, group, demand.place(), null);
        int counted = demand.arrangement() == Place.Arrangement.VSCATTER ? Math.min(1, fitting) : fitting;
        Integer before = counted == 0 ? byNodeSlot.remove(nodeSlot) : byNodeSlot.put(nodeSlot, counted);
        long gain = counted - (before == null ? 0L : before);
        if (gain != 0) {
            long onHost = byHost.merge(nodeSlot.host(), gain, Long::sum);
            total += usableOnHost(onHost) - usableOnHost(onHost - gain);
        }
    }

    /** Recounts every counted node, since some may have less free than before. */
    void recountAll(NodeAvailability availability) {
        List.copyOf(byNodeSlot.keySet()).forEach(nodeSlot -> recount(nodeSlot, availability));
    }

    private long usableOnHost(long onOneHost) {
        return switch (demand.arrangement()) {
            case FREE, VSCATTER -> onOneHost;
            case SCATTER -> Math.min(1, onOneHost);
            case PACK -> onOneHost < group.count() ? 0 : onOneHost;
        };
    }
}
