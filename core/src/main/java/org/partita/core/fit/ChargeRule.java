package org.partita.core.fit;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/**
 * Computes what a placement keeps from other jobs, which is what budgets, fairshare and reports charge for.
 *
 * <p>An exclusive chunk is charged for its whole node, or for every node of its host. Any other chunk is charged for
 * what it takes, and for at least one CPU, since its processes run somewhere. A CPU is useless without memory, so a
 * chunk also pays for the CPUs whose share of the node's memory it takes; these are called stranded. GPUs strand
 * nothing, and count only as themselves. No job pays for more CPUs than a node has, unless it requested them.
 */
public final class ChargeRule {
    /** What a placement keeps on one node, and how many more CPUs it strands there. */
    private record NodeUse(Placement.Part part, long stranded) {
        long cpus() {
            return part.taken().amount(BuiltInResources.NCPUS) + stranded;
        }
    }

    private ChargeRule() {}

    /** Builds a job's placement with its charge, from the nodes' current sizes and rates. */
    public static Placement forJob(ClusterState state, Job job, List<Placement.Part> parts) {
        Map<String, NodeUse> uses = usesByNode(state, parts);
        return placement(
                parts,
                uses,
                state.reservations()
                        .ofQueue(job.queue())
                        .filter(reservation -> reservation.hasReservedNodes() && !reservation.isMaintenance())
                        .map(reservation -> prepaid(state, job, uses, reservation))
                        .orElse(null));
    }

    /** Builds a reservation's placement with its charge. */
    public static Placement forReservation(ClusterState state, List<Placement.Part> parts) {
        return placement(parts, usesByNode(state, parts), null);
    }

    /**
     * What a suspended run is charged for while it waits for other jobs. It has no CPUs, so all the CPUs that
     * correspond to its memory count as stranded.
     */
    public static ChargeBasis forWait(ClusterState state, Run run) {
        long stranded = 0;
        double rated = 0;
        for (Placement.Part part : run.retainedParts()) {
            long cpus = strandedByWait(state, part);
            stranded += cpus;
            rated += part.rate() * (double) cpus;
        }
        Resources kept = Placement.takenBy(run.retainedParts())
                .withDefaults(run.retained(run.pooled()))
                .filter(name -> !name.equals(BuiltInResources.NCPUS));
        ChargeBasis running = run.placement().chargeBasis();
        ChargeBasis.Prepaid prepaid = running.prepaid();
        if (prepaid != null) {
            ChargeBasis paid = prepaid.charge();
            long paidCpus = paid.kept().amount(BuiltInResources.NCPUS) + paid.strandedCpus();
            prepaid = new ChargeBasis.Prepaid(
                    prepaid.owner(),
                    prepaid.project(),
                    new ChargeBasis(minOfEach(kept, paid.kept()), Math.min(stranded, paidCpus), 1, null));
        }
        return new ChargeBasis(kept, stranded, stranded == 0 ? running.rate() : rated / (double) stranded, prepaid);
    }

    /** The CPUs that a run's memory strands now on each node, for the reports. */
    public static Map<String, Long> strandedByNode(ClusterState state, Run run) {
        if (run.isSuspended()) {
            return run.retainedParts().stream()
                    .collect(Collectors.toMap(Placement.Part::node, part -> strandedByWait(state, part), Long::sum));
        }
        return run.placement().chargeBasis().strandedCpus() == 0
                ? Map.of()
                : usesByNode(state, run.placement().parts()).values().stream()
                        .collect(Collectors.toMap(use -> use.part().node(), NodeUse::stranded));
    }

    private static long strandedByWait(ClusterState state, Placement.Part held) {
        return state.node(held.node())
                .map(node -> memoryInCpus(held.taken(), consumablesOf(state, node)))
                .orElse(0L);
    }

    static Resources consumablesOf(ClusterState state, Node node) {
        return state.catalog().filter(node.available(), ResourceDef::isConsumedOnNodes);
    }

    static long cpusOf(Resources chunk) {
        return Math.max(1, chunk.amount(BuiltInResources.NCPUS));
    }

    static long strandedCpus(Resources chunk, Resources size) {
        return Math.max(0, memoryInCpus(chunk, size) - cpusOf(chunk));
    }

    /** The fraction of a node's memory that a chunk takes, times the node's CPUs, rounded down. */
    private static long memoryInCpus(Resources chunk, Resources size) {
        long memory = size.amount(BuiltInResources.MEM);
        double share = memory <= 0 ? 0 : Math.min(1, (double) chunk.amount(BuiltInResources.MEM) / (double) memory);
        return (long) (share * (double) size.amount(BuiltInResources.NCPUS));
    }

    /**
     * Omits whatever can be derived from the parts, so that the charge adds nothing to an ordinary run's stored record.
     */
    private static Placement placement(
            List<Placement.Part> parts, Map<String, NodeUse> uses, ChargeBasis.@Nullable Prepaid prepaid) {
        List<Placement.Part> kept = uses.values().stream().map(NodeUse::part).toList();
        double weight = uses.values().stream().mapToDouble(NodeUse::cpus).sum();
        double rated = uses.values().stream()
                .mapToDouble(use -> use.part().rate() * (double) use.cpus())
                .sum();
        ChargeBasis charge = new ChargeBasis(
                Placement.takenBy(kept),
                uses.values().stream().mapToLong(NodeUse::stranded).sum(),
                rated / Math.max(1, weight),
                prepaid);
        Placement plain = new Placement(parts);
        ChargeBasis implied = plain.chargeBasis();
        return charge.equals(implied)
                ? plain
                : new Placement(parts, charge.kept().equals(implied.kept()) ? null : kept, charge);
    }

    private static Map<String, NodeUse> usesByNode(ClusterState state, List<Placement.Part> parts) {
        Map<String, NodeUse> uses = new LinkedHashMap<>();
        Set<String> wholeHosts = parts.stream()
                .filter(part -> part.exclusion() == Placement.Exclusion.HOST)
                .map(Placement.Part::host)
                .collect(Collectors.toSet());
        for (List<Placement.Part> onNode : Placement.byNode(parts)) {
            Placement.Part first = onNode.get(0);
            boolean whole = first.exclusion() != Placement.Exclusion.NONE || wholeHosts.contains(first.host());
            uses.put(first.node(), useOnNode(state, onNode, whole));
        }
        for (Placement.Part part : parts) {
            if (wholeHosts.remove(part.host())) {
                state.nodesOfHost(part.host())
                        .filter(node -> consumablesOf(state, node).values().keySet().stream()
                                .anyMatch(name -> node.available().amount(name) > 0))
                        .forEach(node ->
                                uses.computeIfAbsent(node.name(), name -> useOfChunklessNode(state, node, part)));
            }
        }
        return uses;
    }

    private static NodeUse useOnNode(ClusterState state, List<Placement.Part> onNode, boolean whole) {
        Placement.Part first = onNode.get(0);
        Optional<Node> node = state.node(first.node());
        Resources size = node.map(found -> consumablesOf(state, found)).orElse(Resources.NONE);
        Resources kept = Placement.takenBy(onNode);
        if (whole) {
            // qrun -H can take more than a node has.
            Resources taken = kept;
            kept = size.filter(name -> size.amount(name) > taken.amount(name)).withDefaults(taken);
        }
        long maxCpus = Math.max(cpusOf(size), kept.amount(BuiltInResources.NCPUS));
        long cpus = whole
                ? maxCpus
                : Math.min(
                        maxCpus,
                        onNode.stream().mapToLong(part -> cpusOf(part.taken())).sum());
        long stranded = onNode.stream()
                .mapToLong(part -> strandedCpus(part.taken(), size))
                .sum();
        return new NodeUse(
                first.withTaken(kept.with(BuiltInResources.NCPUS, new IntegerValue(cpus)))
                        .withChargeRate(node.map(Node::chargeRate).orElse(1.0)),
                Math.min(stranded, maxCpus - cpus));
    }

    /** The charge for a node that has no chunk of the job, but is on a host that the job has exclusively. */
    private static NodeUse useOfChunklessNode(ClusterState state, Node node, Placement.Part exclusivePart) {
        return new NodeUse(
                new Placement.Part(
                                node.name(),
                                node.host(),
                                0,
                                consumablesOf(state, node),
                                exclusivePart.exclusion(),
                                exclusivePart.lender(),
                                null)
                        .withChargeRate(node.chargeRate()),
                0);
    }

    /**
     * The part of a job's charge that its reservation has already paid. A job can take more than was reserved, such as
     * the GPUs of a node of which only CPUs were reserved, and it pays for that itself.
     */
    private static ChargeBasis.Prepaid prepaid(
            ClusterState state, Job job, Map<String, NodeUse> uses, Reservation reservation) {
        ReservationTimetable timetable = reservation.timetable();
        Map<String, NodeUse> reserved = usesByNode(
                state,
                timetable.placementOf(timetable.first()).parts().stream()
                        .filter(part -> uses.containsKey(part.node()))
                        .toList());
        Resources covered = Resources.NONE;
        long stranded = 0;
        for (NodeUse own : uses.values()) {
            NodeUse paid = reserved.get(own.part().node());
            if (paid != null) {
                Resources both = minOfEach(own.part().taken(), paid.part().taken());
                covered = covered.plus(both);
                stranded += Math.min(own.stranded(), paid.cpus() - both.amount(BuiltInResources.NCPUS));
            }
        }
        Resources jobWide = state.catalog().filter(job.request().resources(), def -> !def.isConsumedOnNodes());
        Resources named = minOfEach(jobWide, reservation.request().resources())
                .withDefaults(jobWide.filter(BuiltInResources.NODECT::equals));
        return new ChargeBasis.Prepaid(
                reservation.spec().owner(),
                reservation.spec().project(),
                new ChargeBasis(covered.withDefaults(named), stranded, 1, null));
    }

    /** The smaller amount of each quantity that both have. */
    private static Resources minOfEach(Resources one, Resources other) {
        return one.filter(name ->
                        one.get(name) instanceof Quantity && other.has(name) && one.amount(name) <= other.amount(name))
                .withDefaults(other.filter(name -> one.get(name) instanceof Quantity));
    }
}
