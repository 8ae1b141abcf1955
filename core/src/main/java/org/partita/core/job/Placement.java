package org.partita.core.job;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.PinnedFormat;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;

/**
 * The node of each of a job's chunks, in order. The first node runs the script.
 *
 * @param kept see {@link #keptParts}; absent if that is just what the parts take
 * @param charge see {@link #chargeBasis}; absent if it can be derived from the parts
 */
@PinnedFormat("database/placement")
public record Placement(
        List<Part> parts,
        @Nullable List<Part> kept,
        @Nullable ChargeBasis charge) {
    /** What a chunk has exclusively: nothing, its node, or its whole host. */
    public enum Exclusion {
        NONE,
        NODE,
        HOST
    }

    /**
     * One chunk on one node.
     *
     * @param slot its number among the chunks on that host, as shown in exec_host
     * @param taken what it consumes on the node
     * @param lender the partition that the node is borrowed from
     * @param chargeRate the node's charge rate when the run started; absent if that was 1
     */
    public record Part(
            String node,
            String host,
            int slot,
            Resources taken,
            Exclusion exclusion,
            @Nullable String lender,
            @Nullable Double chargeRate) {
        public Part(String node, String host, int slot, Resources taken, Exclusion exclusion) {
            this(node, host, slot, taken, exclusion, null, null);
        }

        public double rate() {
            return chargeRate == null ? 1 : chargeRate;
        }

        /** Records the node's charge rate, for a run that starts now. */
        public Part withChargeRate(double rate) {
            return new Part(node, host, slot, taken, exclusion, lender, rate == 1 ? null : rate);
        }

        /** The name under which the node's mom is connected. */
        public String mom() {
            return momOf(node);
        }

        public Part withTaken(Resources other) {
            return new Part(node, host, slot, other, exclusion, lender, chargeRate);
        }
    }

    public Placement {
        parts = List.copyOf(parts);
    }

    public Placement(List<Part> parts) {
        this(parts, null, null);
    }

    /** What the job keeps from others on each node. That may be more than its chunks take, and on more nodes. */
    public List<Part> keptParts() {
        return kept == null ? parts : kept;
    }

    public ChargeBasis chargeBasis() {
        return charge == null ? new ChargeBasis(takenBy(parts), 0, weightedRate(), null) : charge;
    }

    /** A vnode is named after its mom, as n1[0] is, and a mom's name has no bracket. */
    public static String momOf(String node) {
        int bracket = node.indexOf('[');
        return bracket < 0 ? node : node.substring(0, bracket);
    }

    public String firstMom() {
        return parts.get(0).mom();
    }

    /** The first mom runs the script, and the others are its sisters. */
    public List<String> moms() {
        return parts.stream().map(Part::mom).distinct().toList();
    }

    public Stream<String> nodes() {
        return parts.stream().map(Part::node).distinct();
    }

    /** The nodes' charge rates, weighted by the job's CPUs on each. */
    private double weightedRate() {
        ToDoubleFunction<Part> weight =
                part -> (double) Math.max(1, part.taken().amount(BuiltInResources.NCPUS));
        return parts.stream()
                        .mapToDouble(part -> part.rate() * weight.applyAsDouble(part))
                        .sum()
                / parts.stream().mapToDouble(weight).sum();
    }

    /** The chunks that are on other partitions' nodes. */
    public List<Part> borrowedParts() {
        return parts.stream().filter(part -> part.lender() != null).toList();
    }

    /** The partitions whose nodes the job borrows. */
    public List<String> lenders() {
        return parts.stream()
                .flatMap(part -> Stream.ofNullable(part.lender()))
                .distinct()
                .toList();
    }

    public boolean borrows(String node) {
        return parts.stream()
                .anyMatch(part -> part.lender() != null && part.node().equals(node));
    }

    /** The total resources that some chunks consume. */
    public static Resources takenBy(List<Part> parts) {
        return parts.stream().map(Part::taken).reduce(Resources.NONE, Resources::plus);
    }

    /** Groups chunks by their node. */
    public static List<List<Part>> byNode(List<Part> parts) {
        return List.copyOf(parts.stream()
                .collect(Collectors.groupingBy(Part::node, LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    /** Formats exec_host, as in n1/0*4+n2/0. */
    public String execHost() {
        StringJoiner text = new StringJoiner("+");
        for (Part part : parts) {
            long cpus = part.taken().amount(BuiltInResources.NCPUS);
            text.add(part.host() + "/" + part.slot() + (cpus == 1 ? "" : "*" + cpus));
        }
        return text.toString();
    }

    /** Formats exec_vnode, as in (n1:ncpus=4:mem=1024kb)+(n2:ncpus=1). */
    public String execVnode() {
        StringJoiner text = new StringJoiner("+");
        for (Part part : parts) {
            StringJoiner fields = new StringJoiner(":", "(", ")").add(part.node());
            part.taken().inKilobytes().values().forEach((name, value) -> fields.add(name + "=" + value.text()));
            text.add(fields.toString());
        }
        return text.toString();
    }
}
