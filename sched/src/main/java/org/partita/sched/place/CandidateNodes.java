package org.partita.sched.place;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.partita.sched.timeline.HostSlots;
import org.partita.sched.timeline.NodeSlot;

/** The nodes that a placement search tries, addressed by their position in the search order. */
interface CandidateNodes {
    /** Returns the first position at or after this one whose node is worth trying for a chunk group, or -1. */
    int next(ChunkGroup group, int from);

    /** Returns the first position at or after this one whose node is in a set, or -1. */
    int firstIn(BitSet nodes, int from);

    /**
     * Returns the first position at or after this one whose host is worth trying for a job that must be packed on one
     * host.
     */
    default int nextHost(ResourceDemand demand, int from) {
        return next(demand.hardestGroup(), from);
    }

    /** Reports that a host could not take a packed job, so that later searches can skip it. */
    default void reportHostTooFull(HostSlots host) {}

    NodeSlot at(int position);

    /** Restricts the candidates to a set of nodes. */
    default CandidateNodes within(BitSet nodes) {
        CandidateNodes all = this;
        return new CandidateNodes() {
            @Override
            public int next(ChunkGroup group, int from) {
                int at = all.firstIn(nodes, from);
                while (at >= 0) {
                    int promising = all.next(group, at);
                    if (promising == at) {
                        return at;
                    }
                    at = promising < 0 ? -1 : all.firstIn(nodes, promising);
                }
                return -1;
            }

            @Override
            public int firstIn(BitSet some, int from) {
                return all.firstIn(some, from);
            }

            @Override
            public NodeSlot at(int position) {
                return all.at(position);
            }
        };
    }

    static CandidateNodes of(List<NodeSlot> nodeSlots) {
        return new CandidateNodes() {
            @Override
            public int next(ChunkGroup group, int from) {
                return from < nodeSlots.size() ? from : -1;
            }

            @Override
            public NodeSlot at(int position) {
                return nodeSlots.get(position);
            }

            @Override
            public int firstIn(BitSet nodes, int from) {
                return IntStream.range(from, nodeSlots.size())
                        .filter(at -> nodes.get(nodeSlots.get(at).index()))
                        .findFirst()
                        .orElse(-1);
            }
        };
    }
}
