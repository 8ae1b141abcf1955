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
import org.partita.core.reservation.Timetable;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/**
 * What a placement keeps from others, which is what budgets, fairshare and reports count.
 *
 * <p>An exclusive chunk keeps all of its node, or of every node of its host. Any other keeps what it takes, and at least one CPU,
 * since its processes run somewhere. No CPU is of use without memory, so it also pays for the CPUs whose share of the node's memory
 * it takes. GPUs strand nothing, and count only as themselves. Nobody pays for more CPUs than a node has, unless they asked for them.
 */
public final class ChargeRule {
    /** What is kept on one node. */
    private record Use(Placement.Part part, long stranded) {
        long cpus() {
            return part.taken().amount(BuiltIn.NCPUS) + stranded;
        }
    }

    private ChargeRule() {}

    /** A job's chunks with their charge, by the nodes as they are now. */
    public static Placement forJob(ClusterState state, Job job, List<Placement.Part> parts) {
        Map<String, Use> uses = uses(state, parts);
        return placement(
                parts,
                uses,
                state.reservations()
                        .ofQueue(job.queue())
                        .filter(reservation -> reservation.holdsNodes() && !reservation.isMaintenance())
                        .map(reservation -> prepaid(state, job, uses, reservation))
                        .orElse(null));
    }

    /** The same for a reservation's. */
    public static Placement forReservation(ClusterState state, List<Placement.Part> parts) {
        return placement(parts, uses(state, parts), null);
    }

    /** What a suspended run keeps while it waits for other jobs. It has no CPU, so all of its memory's share of them is stranded. */
    public static ChargeBasis forWait(ClusterState state, Run run) {
        long stranded = 0;
        double rated = 0;
        for (Placement.Part part : run.heldParts()) {
            long cpus = strandedByWait(state, part);
            stranded += cpus;
            rated += part.rate() * (double) cpus;
        }
        Resources kept = Placement.takenBy(run.heldParts())
                .orElse(run.held(run.pooled()))
                .only(name -> !name.equals(BuiltIn.NCPUS));
        ChargeBasis running = run.placement().chargedFor();
        ChargeBasis.Prepaid prepaid = running.prepaid();
        if (prepaid != null) {
            ChargeBasis paid = prepaid.charge();
            long paidCpus = paid.kept().amount(BuiltIn.NCPUS) + paid.strandedCpus();
            prepaid = new ChargeBasis.Prepaid(
                    prepaid.owner(),
                    prepaid.project(),
                    new ChargeBasis(least(kept, paid.kept()), Math.min(stranded, paidCpus), 1, null));
        }
        return new ChargeBasis(kept, stranded, stranded == 0 ? running.rate() : rated / (double) stranded, prepaid);
    }

    /** The CPUs that a run's memory strands now on each node, for the reports. */
    public static Map<String, Long> strandedByNode(ClusterState state, Run run) {
        if (run.isSuspended()) {
            return run.heldParts().stream()
                    .collect(Collectors.toMap(Placement.Part::node, part -> strandedByWait(state, part), Long::sum));
        }
        return run.placement().chargedFor().strandedCpus() == 0
                ? Map.of()
                : uses(state, run.placement().parts()).values().stream()
                        .collect(Collectors.toMap(use -> use.part().node(), Use::stranded));
    }

    private static long strandedByWait(ClusterState state, Placement.Part held) {
        return state.node(held.node())
                .map(node -> memoryInCpus(held.taken(), sizeOf(state, node)))
                .orElse(0L);
    }

    static Resources sizeOf(ClusterState state, Node node) {
        return state.catalog().filter(node.available(), ResourceDef::isConsumedOnNodes);
    }

    static long cpusOf(Resources chunk) {
        return Math.max(1, chunk.amount(BuiltIn.NCPUS));
    }

    static long strandedBy(Resources chunk, Resources size) {
        return Math.max(0, memoryInCpus(chunk, size) - cpusOf(chunk));
    }

    /** As large a share of a node's CPUs as a chunk takes of its memory, rounded down. */
    private static long memoryInCpus(Resources chunk, Resources size) {
        long memory = size.amount(BuiltIn.MEM);
        double share = memory <= 0 ? 0 : Math.min(1, (double) chunk.amount(BuiltIn.MEM) / (double) memory);
        return (long) (share * (double) size.amount(BuiltIn.NCPUS));
    }

    /** Leaves out what follows from the parts, so that an ordinary run's record is no larger for it. */
    private static Placement placement(
            List<Placement.Part> parts, Map<String, Use> uses, ChargeBasis.@Nullable Prepaid prepaid) {
        List<Placement.Part> kept = uses.values().stream().map(Use::part).toList();
        double weight = uses.values().stream().mapToDouble(Use::cpus).sum();
        double rated = uses.values().stream()
                .mapToDouble(use -> use.part().rate() * (double) use.cpus())
                .sum();
        ChargeBasis charge = new ChargeBasis(
                Placement.takenBy(kept),
                uses.values().stream().mapToLong(Use::stranded).sum(),
                rated / Math.max(1, weight),
                prepaid);
        Placement plain = new Placement(parts);
        ChargeBasis implied = plain.chargedFor();
        return charge.equals(implied)
                ? plain
                : new Placement(parts, charge.kept().equals(implied.kept()) ? null : kept, charge);
    }

    private static Map<String, Use> uses(ClusterState state, List<Placement.Part> parts) {
        Map<String, Use> uses = new LinkedHashMap<>();
        Set<String> wholeHosts = parts.stream()
                .filter(part -> part.exclusion() == Placement.Exclusion.HOST)
                .map(Placement.Part::host)
                .collect(Collectors.toSet());
        for (List<Placement.Part> onNode : Placement.byNode(parts)) {
            Placement.Part first = onNode.get(0);
            boolean whole = first.exclusion() != Placement.Exclusion.NONE || wholeHosts.contains(first.host());
            uses.put(first.node(), use(state, onNode, whole));
        }
        for (Placement.Part part : parts) {
            if (wholeHosts.remove(part.host())) {
                state.nodesOfHost(part.host())
                        .filter(node -> sizeOf(state, node).values().keySet().stream()
                                .anyMatch(name -> node.available().amount(name) > 0))
                        .forEach(node -> uses.computeIfAbsent(node.name(), name -> unused(state, node, part)));
            }
        }
        return uses;
    }

    private static Use use(ClusterState state, List<Placement.Part> onNode, boolean whole) {
        Placement.Part first = onNode.get(0);
        Optional<Node> node = state.node(first.node());
        Resources size = node.map(found -> sizeOf(state, found)).orElse(Resources.NONE);
        Resources kept = Placement.takenBy(onNode);
        if (whole) {
            // qrun -H can take more than a node has.
            Resources taken = kept;
            kept = size.only(name -> size.amount(name) > taken.amount(name)).orElse(taken);
        }
        long most = Math.max(cpusOf(size), kept.amount(BuiltIn.NCPUS));
        long cpus = whole
                ? most
                : Math.min(
                        most,
                        onNode.stream().mapToLong(part -> cpusOf(part.taken())).sum());
        long stranded = onNode.stream()
                .mapToLong(part -> strandedBy(part.taken(), size))
                .sum();
        return new Use(
                first.taking(kept.with(BuiltIn.NCPUS, new Count(cpus)))
                        .chargedAs(node.map(Node::chargeRate).orElse(1.0)),
                Math.min(stranded, most - cpus));
    }

    /** A node that has no chunk, of a host that another node's chunk keeps. */
    private static Use unused(ClusterState state, Node node, Placement.Part keeper) {
        return new Use(
                new Placement.Part(
                                node.name(),
                                node.host(),
                                0,
                                sizeOf(state, node),
                                keeper.exclusion(),
                                keeper.lender(),
                                null)
                        .chargedAs(node.chargeRate()),
                0);
    }

    /** A job can take more than was reserved, such as the GPUs of a node of which only CPUs were. That part is its own to pay. */
    private static ChargeBasis.Prepaid prepaid(
            ClusterState state, Job job, Map<String, Use> uses, Reservation reservation) {
        Timetable timetable = reservation.timetable();
        Map<String, Use> reserved = uses(
                state,
                timetable.placementOf(timetable.first()).parts().stream()
                        .filter(part -> uses.containsKey(part.node()))
                        .toList());
        Resources covered = Resources.NONE;
        long stranded = 0;
        for (Use own : uses.values()) {
            Use paid = reserved.get(own.part().node());
            if (paid != null) {
                Resources both = least(own.part().taken(), paid.part().taken());
                covered = covered.plus(both);
                stranded += Math.min(own.stranded(), paid.cpus() - both.amount(BuiltIn.NCPUS));
            }
        }
        Resources jobWide = state.catalog().filter(job.request().resources(), def -> !def.isConsumedOnNodes());
        Resources named =
                least(jobWide, reservation.request().resources()).orElse(jobWide.only(BuiltIn.NODECT::equals));
        return new ChargeBasis.Prepaid(
                reservation.spec().owner(),
                reservation.spec().project(),
                new ChargeBasis(covered.orElse(named), stranded, 1, null));
    }

    /** The smaller amount of each quantity that both have. */
    private static Resources least(Resources one, Resources other) {
        return one.only(name ->
                        one.get(name) instanceof Quantity && other.has(name) && one.amount(name) <= other.amount(name))
                .orElse(other.only(name -> one.get(name) instanceof Quantity));
    }
}
