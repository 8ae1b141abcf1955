package org.partita.sched.place;

import java.util.List;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Host;

/** The nodes that a search tries, in the order of their positions. */
interface Candidates {
    /** The first position from this one on whose node is worth trying for a term, or -1. */
    int next(Term term, int from);

    Berth at(int position);

    /** The first position from this one on whose host is worth trying for a job that must lie on one. */
    default int nextHost(Demand demand, int from) {
        return next(demand.hardest(), from);
    }

    /** Hears that a host could not take such a job. */
    default void letDownBy(Host host) {}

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
        };
    }
}
