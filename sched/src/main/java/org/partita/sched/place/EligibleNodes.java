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
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.job.FailedStarts;
import org.partita.core.job.JobSpec;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;
import org.partita.core.value.Text;
import org.partita.core.value.Value;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.SlotKind;

/**
 * Computes and caches which nodes a queue or a chunk may use, as sets of node slot indexes. Nodes that are alike in the
 * relevant respect are checked once, as a group. Callers must not modify a returned set.
 */
public final class EligibleNodes {
    /** Everything that decides which queues a node slot serves. */
    private record AccessKey(Class<?> slotKind, String partition, Optional<String> queue) {}

    private record MatchKey(BitSet allowed, Resources matched) {}

    private record AclKey(BitSet among, List<List<NodeAcl>> refusing) {}

    private final ClusterState state;
    private final NodeIndex nodeIndex;
    private final Map<AccessKey, List<NodeSlot>> byAccess;
    private final Map<String, BitSet> byQueue = new HashMap<>();
    private final Map<String, BitSet> withLoans = new HashMap<>();
    private final Map<String, BitSet> lentBy = new HashMap<>();
    private final Map<List<NodeAcl>, List<NodeSlot>> byAcls;
    private final Map<AclKey, BitSet> byAdmission = new HashMap<>();
    private final Map<MatchKey, BitSet> byMatch = new HashMap<>();
    private final Map<String, Map<Optional<Value>, List<NodeSlot>>> byOfferedValue = new HashMap<>();

    public EligibleNodes(ClusterState state, NodeIndex nodeIndex) {
        this.state = state;
        this.nodeIndex = nodeIndex;
        byAccess = groupSlotsBy(nodeSlot -> new AccessKey(
                nodeSlot.kind().getClass(),
                nodeSlot.node().partition(),
                nodeSlot.kind() instanceof SlotKind.Reserved reserved
                        ? Optional.of(reserved.queue())
                        : nodeSlot.node().queue()));
        byAcls = groupSlotsBy(nodeSlot -> NodeFit.acls(state, nodeSlot.node()));
        nodeIndex.nodeSlots().stream()
                .filter(nodeSlot -> nodeSlot.kind().equals(SlotKind.BORROWED))
                .forEach(nodeSlot -> lentBy.computeIfAbsent(nodeSlot.node().partition(), lender -> new BitSet())
                        .set(nodeSlot.index()));
    }

    public BitSet serving(Queue queue) {
        return byQueue.computeIfAbsent(
                queue.name(), name -> union(byAccess.values().stream().filter(alike -> serves(alike.get(0), queue))));
    }

    /** Returns the nodes that serve a queue, plus those that its jobs could borrow. */
    public BitSet servingOrLent(Queue queue) {
        return withLoans.computeIfAbsent(
                queue.name(),
                name -> union(byAccess.values().stream()
                        .filter(alike -> serves(alike.get(0), queue)
                                || (alike.get(0).kind().equals(SlotKind.BORROWED)
                                        && !alike.get(0).node().partition().equals(queue.partition())))));
    }

    /** Filters nodes by their access lists and, for lent nodes, by the access lists of the lender's queues. */
    public BitSet accessibleTo(BitSet among, JobSpec job) {
        BitSet allowed = admittedByNodeAcls(among, job);
        for (Map.Entry<String, BitSet> lender : lentBy.entrySet()) {
            if (allowed.intersects(lender.getValue()) && !PartitionAccess.admits(state, lender.getKey(), job.owner())) {
                allowed = (BitSet) allowed.clone();
                allowed.andNot(lender.getValue());
            }
        }
        return allowed;
    }

    private BitSet admittedByNodeAcls(BitSet among, JobSpec job) {
        List<List<NodeAcl>> refusing = byAcls.keySet().stream()
                .filter(acls -> !acls.stream().allMatch(acl -> acl.admits(job)))
                .toList();
        return refusing.isEmpty()
                ? among
                : byAdmission.computeIfAbsent(new AclKey(among, refusing), absent -> {
                    BitSet allowed = (BitSet) among.clone();
                    allowed.andNot(union(refusing.stream().map(acls -> requireNonNull(byAcls.get(acls)))));
                    return allowed;
                });
    }

    /** Removes the nodes that a job avoids because it recently failed to start on them. */
    public BitSet notAvoided(BitSet among, FailedStarts failed) {
        if (failed.avoidedMoms().isEmpty()) {
            return among;
        }
        BitSet rest = (BitSet) among.clone();
        among.stream()
                .filter(index -> failed.avoids(nodeIndex.nodeSlot(index).node().name()))
                .forEach(rest::clear);
        return rest;
    }

    /** Keeps the nodes whose value of a non-consumable resource satisfies the requested one. */
    public BitSet narrow(BitSet scope, String resource, Value asked) {
        Map<Optional<Value>, List<NodeSlot>> offers = byOfferedValue.computeIfAbsent(
                resource,
                name -> groupSlotsBy(
                        nodeSlot -> Optional.ofNullable(nodeSlot.available().get(name))
                                .map(offer -> ResourceMatcher.normalize(name, offer))));
        // A string matches only itself, so a map lookup avoids comparing it with every host's name.
        BitSet meeting = union(
                asked instanceof Text
                        ? Stream.ofNullable(offers.get(Optional.of(ResourceMatcher.normalize(resource, asked))))
                        : offers.entrySet().stream()
                                .filter(offer ->
                                        ResourceMatcher.satisfies(offer.getKey().orElse(null), asked))
                                .map(Map.Entry::getValue));
        meeting.and(scope);
        return meeting;
    }

    BitSet matching(BitSet allowed, Resources matched) {
        return matched.isEmpty()
                ? allowed
                : byMatch.computeIfAbsent(new MatchKey(allowed, matched), absent -> narrowByAll(allowed, matched));
    }

    private boolean serves(NodeSlot nodeSlot, Queue queue) {
        return state.reservations().ofQueue(queue.name()).isPresent()
                ? nodeSlot.kind() instanceof SlotKind.Reserved reserved
                        && reserved.queue().equals(queue.name())
                : nodeSlot.kind().equals(SlotKind.OWN) && NodeFit.serves(state, nodeSlot.node(), queue);
    }

    private BitSet narrowByAll(BitSet allowed, Resources matched) {
        BitSet scope = allowed;
        for (Map.Entry<String, Value> asked : matched.values().entrySet()) {
            scope = narrow(scope, asked.getKey(), asked.getValue());
        }
        return scope;
    }

    private <K> Map<K, List<NodeSlot>> groupSlotsBy(Function<NodeSlot, K> key) {
        return nodeIndex.nodeSlots().stream().collect(Collectors.groupingBy(key));
    }

    private static BitSet union(Stream<List<NodeSlot>> groups) {
        BitSet indexes = new BitSet();
        groups.forEach(group -> group.forEach(nodeSlot -> indexes.set(nodeSlot.index())));
        return indexes;
    }
}
