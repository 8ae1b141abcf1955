package org.partita.sched.place;

import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Host;

/** The nodes that a search tries, in the order of their positions. */
interface Candidates {
    /** The first position from this one on whose node is worth trying for a term, or -1. */
    int next(Term term, int from);

    /** The first position from this one on whose node is in a set, or -1. */
    int firstIn(BitSet nodes, int from);

    /** The first position from this one on whose host is worth trying for a job that must lie on one. */
    default int nextHost(Demand demand, int from) {
        return next(demand.hardest(), from);
    }

    /** Hears that a host could not take such a job. */
    default void letDownBy(Host host) {}

    Berth at(int position);

    /** Those of them whose nodes are in a set. */
    default Candidates within(BitSet nodes) {
        Candidates all = this;
        return new Candidates() {
            @Override
            public int next(Term term, int from) {
                int at = all.firstIn(nodes, from);
                while (at >= 0) {
                    int promising = all.next(term, at);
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
            public Berth at(int position) {
                return all.at(position);
            }
        };
    }

    static Candidates listed(List<Berth> berths) {
        return new Candidates() {
            @Override
            public int next(Term term, int from) {
                return from < berths.size() ? from : -1;
            }

            @Override
            public Berth at(int position) {
                return berths.get(position);
            }

            @Override
            public int firstIn(BitSet nodes, int from) {
                return IntStream.range(from, berths.size())
                        .filter(at -> nodes.get(berths.get(at).index()))
                        .findFirst()
                        .orElse(-1);
            }
        };
    }
}
