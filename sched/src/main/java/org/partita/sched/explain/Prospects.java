package org.partita.sched.explain;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.state.ClusterState;
import org.partita.sched.place.Demand;
import org.partita.sched.place.Openings;
import org.partita.sched.place.Scopes;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;

/** Tells the jobs that will fit once others have ended from those for which waiting is no cure. */
public final class Prospects {
    private final ClusterState state;
    private final Fleet fleet;
    private final Scopes scopes;
    private final Openings everyNode;
    private final Shortages shortages;
    private final Mismatches mismatches;
    private final BitSet unseen = new BitSet();
    private final Map<Demand, Optional<Reason>> verdicts = new HashMap<>();
    private Openings usableNodes;
    private long stateChanges;

    public Prospects(ClusterState state, Fleet fleet, Scopes scopes) {
        this.state = state;
        this.fleet = fleet;
        this.scopes = scopes;
        everyNode = Openings.whenIdle(fleet, berth -> true);
        usableNodes = Openings.whenIdle(fleet, Berth::isUsable);
        stateChanges = fleet.stateChanges();
        shortages = new Shortages(fleet.dimensions(), everyNode.room());
        mismatches = new Mismatches(fleet, scopes);
        fleet.berths().forEach(berth -> unseen.set(berth.index(), berth.node().hardware() == null));
    }

    /** Why a job would not fit even if every usable node were idle. */
    public Optional<Reason> hopeless(Queue queue, Demand demand) {
        if (stateChanges != fleet.stateChanges()) {
            stateChanges = fleet.stateChanges();
            usableNodes = Openings.whenIdle(fleet, Berth::isUsable);
            verdicts.values()
                    .removeIf(verdict ->
                            verdict.filter(Reason.Never.class::isInstance).isEmpty());
        }
        return verdicts.computeIfAbsent(demand, absent -> judge(queue, demand));
    }

    /** Whether a job would fit if every node were up and idle. */
    public boolean couldFit(Demand demand) {
        return everyNode.hold(demand);
    }

    private Optional<Reason> judge(Queue queue, Demand demand) {
        if (!state.hasNodes(queue.partition())
                && state.reservations().ofQueue(queue.name()).isEmpty()) {
            return Optional.of(new Reason.NoNodes(queue.partition()));
        }
        Optional<Reason> lack = mismatches.of(scopes.serving(queue), demand).or(() -> shortages.of(demand));
        if (lack.isPresent()) {
            return Optional.of(never(queue, lack.get()));
        }
        if (usableNodes.find(demand).isPresent()) {
            return Optional.empty();
        }
        return Optional.of(
                everyNode.ruleOut(demand)
                        ? never(queue, Obstacle.TOO_FEW_NODES.reason())
                        : Obstacle.TOO_FEW_FREE_NODES.reason());
    }

    /** Nobody knows what a node will offer until its mom has connected. */
    private Reason never(Queue queue, Reason cause) {
        return unseen.intersects(scopes.serving(queue)) ? cause : new Reason.Never(cause);
    }
}
