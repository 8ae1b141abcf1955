package org.partita.sched.place;

import static java.util.Objects.requireNonNull;

import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.access.NodeAcl;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.Offers;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.JobSpec;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.Value;
import org.partita.sched.timeline.Berth;
import org.partita.sched.timeline.Fleet;
import org.partita.sched.timeline.Tenure;

/**
 * Which nodes a queue or a chunk may use, as sets of their indexes. Nodes that are alike in the respect asked about are
 * judged once, together. No set that it returns may be changed.
 */
public final class Scopes {
    /** All that decides which queues a berth serves. */
    private record Access(Class<?> tenure, String partition, Optional<String> queue) {}

    private record Wish(BitSet open, Resources matched) {}

    private record Admission(BitSet among, List<List<NodeAcl>> refusing) {}

    private final ClusterState state;
    private final Fleet fleet;
    private final Map<Access, List<Berth>> byAccess;
    private final Map<String, BitSet> byQueue = new HashMap<>();
    private final Map<String, BitSet> withLoans = new HashMap<>();
    private final Map<String, BitSet> lentBy = new HashMap<>();
    private final Map<List<NodeAcl>, List<Berth>> byAcls;
    private final Map<Admission, BitSet> byAdmission = new HashMap<>();
    private final Map<Wish, BitSet> byWish = new HashMap<>();
    private final Map<String, Map<Optional<Value>, List<Berth>>> byOffer = new HashMap<>();

    public Scopes(ClusterState state, Fleet fleet) {
        this.state = state;
        this.fleet = fleet;
        byAccess = grouped(berth -> new Access(
                berth.tenure().getClass(),
                berth.node().partition(),
                berth.tenure() instanceof Tenure.Reserved reserved
                        ? Optional.of(reserved.queue())
                        : berth.node().queue()));
        byAcls = grouped(berth -> NodeFit.acls(state, berth.node()));
        fleet.berths().stream()
                .filter(berth -> berth.tenure().equals(Tenure.BORROWED))
                .forEach(berth -> lentBy.computeIfAbsent(berth.node().partition(), lender -> new BitSet())
                        .set(berth.index()));
    }

    public BitSet serving(Queue queue) {
        return byQueue.computeIfAbsent(
                queue.name(), name -> union(byAccess.values().stream().filter(alike -> serves(alike.get(0), queue))));
    }

    /** Those, and the nodes that the queue's jobs could borrow. */
    public BitSet servingOrLent(Queue queue) {
        return withLoans.computeIfAbsent(
                queue.name(),
                name -> union(byAccess.values().stream()
                        .filter(alike -> serves(alike.get(0), queue)
                                || (alike.get(0).tenure().equals(Tenure.BORROWED)
                                        && !alike.get(0).node().partition().equals(queue.partition())))));
    }

    /** Those of some nodes that a job may use by their access lists and, if they are lent, by those of the lender's queues. */
    public BitSet openTo(BitSet among, JobSpec job) {
        BitSet open = byTheirOwnLists(among, job);
        for (Map.Entry<String, BitSet> lender : lentBy.entrySet()) {
            if (open.intersects(lender.getValue()) && !PartitionAccess.admits(state, lender.getKey(), job.owner())) {
                open = (BitSet) open.clone();
                open.andNot(lender.getValue());
            }
        }
        return open;
    }

    private BitSet byTheirOwnLists(BitSet among, JobSpec job) {
        List<List<NodeAcl>> refusing = byAcls.keySet().stream()
                .filter(acls -> !acls.stream().allMatch(acl -> acl.admits(job)))
                .toList();
        return refusing.isEmpty()
                ? among
                : byAdmission.computeIfAbsent(new Admission(among, refusing), absent -> {
                    BitSet open = (BitSet) among.clone();
                    open.andNot(union(refusing.stream().map(acls -> requireNonNull(byAcls.get(acls)))));
                    return open;
                });
    }

    /** Those of some nodes that a job is not backing off from. */
    public BitSet notAvoided(BitSet among, FailedStarts failed) {
        if (failed.avoided().isEmpty()) {
            return among;
        }
        BitSet rest = (BitSet) among.clone();
        among.stream()
                .filter(index -> failed.avoids(fleet.berth(index).node().name()))
                .forEach(rest::clear);
        return rest;
    }

    /** Those of some nodes whose offer meets a resource that is not used up. */
    public BitSet narrow(BitSet scope, String resource, Value asked) {
        Map<Optional<Value>, List<Berth>> offers = byOffer.computeIfAbsent(
                resource,
                name -> grouped(berth ->
                        Optional.ofNullable(berth.available().get(name)).map(offer -> Offers.comparable(name, offer))));
        // A string meets only itself, which spares a look at every host's name.
        BitSet meeting = union(
                asked instanceof Text
                        ? Stream.ofNullable(offers.get(Optional.of(Offers.comparable(resource, asked))))
                        : offers.entrySet().stream()
                                .filter(offer -> Offers.meets(offer.getKey().orElse(null), asked))
                                .map(Map.Entry::getValue));
        meeting.and(scope);
        return meeting;
    }

    BitSet matching(BitSet open, Resources matched) {
        return matched.isEmpty()
                ? open
                : byWish.computeIfAbsent(new Wish(open, matched), absent -> narrowByAll(open, matched));
    }

    private boolean serves(Berth berth, Queue queue) {
        return state.reservations().ofQueue(queue.name()).isPresent()
                ? berth.tenure() instanceof Tenure.Reserved reserved
                        && reserved.queue().equals(queue.name())
                : berth.tenure().equals(Tenure.OWN) && NodeFit.serves(state, berth.node(), queue);
    }

    private BitSet narrowByAll(BitSet open, Resources matched) {
        BitSet scope = open;
        for (Map.Entry<String, Value> asked : matched.values().entrySet()) {
            scope = narrow(scope, asked.getKey(), asked.getValue());
        }
        return scope;
    }

    private <K> Map<K, List<Berth>> grouped(Function<Berth, K> key) {
        return fleet.berths().stream().collect(Collectors.groupingBy(key));
    }

    private static BitSet union(Stream<List<Berth>> groups) {
        BitSet indexes = new BitSet();
        groups.forEach(group -> group.forEach(berth -> indexes.set(berth.index())));
        return indexes;
    }
}
