package org.partita.sched.place;

import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.job.Placement;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Claims;

/** A node for each of a job's chunks, in the order of its select. */
public final class Assignment {
    /** One chunk on one node. */
    record Pick(Term term, Berth berth) {}

    private final Demand demand;
    private final List<Pick> picks;

    /** Takes the picks in the order of the demand's terms. */
    Assignment(Demand demand, List<Pick> byTerm) {
        this.demand = demand;
        Pick[] bySelect = new Pick[byTerm.size()];
        Iterator<Pick> next = byTerm.iterator();
        for (Term term : demand.terms()) {
            for (Term.Stretch stretch : term.stretches()) {
                for (int i = 0; i < stretch.count(); i++) {
                    bySelect[stretch.first() + i] = next.next();
                }
            }
        }
        picks = Arrays.asList(bySelect);
    }

    public List<String> nodes() {
        return picks.stream().map(pick -> pick.berth().node().name()).toList();
    }

    public Placement placement() {
        return new Placement(picks.stream().map(this::partOf).toList());
    }

    public Claims claims() {
        Claims claims = new Claims();
        for (Pick pick : picks) {
            Placement.Exclusion exclusion = exclusionOf(pick);
            claims.onBerth(pick.berth(), pick.term().taken(), exclusion);
            claims.onHost(pick.berth().host(), exclusion);
        }
        demand.claimPools(claims);
        return claims;
    }

    /** The server numbers the slots when the job starts. */
    private Placement.Part partOf(Pick pick) {
        Node node = pick.berth().node();
        return new Placement.Part(node.name(), node.host(), 0, pick.term().taken(), exclusionOf(pick));
    }

    private Placement.Exclusion exclusionOf(Pick pick) {
        return pick.berth().exclusion(demand.place());
    }
}
