package org.partita.local;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The nodes of a local cluster.
 *
 * @param hasMoms if false, the cluster has only the extras
 * @param count the number of numbered nodes; if absent, there is one node, named after the machine
 * @param extras nodes with names and sizes of their own, such as the demo's
 */
record NodeLayout(
        @Nullable Boolean hasMoms,
        @Nullable Integer count,
        @Nullable Integer ncpus,
        @Nullable String mem,
        @Nullable String gpus,
        @Nullable String vnodes,
        List<LocalNode> extras) {
    static final NodeLayout DEFAULT = new NodeLayout(null, null, null, List.of());
    static final NodeLayout NO_NODES = new NodeLayout(false, null, null, null, null, null, List.of());

    NodeLayout(@Nullable Integer count, @Nullable Integer ncpus, @Nullable String mem, List<LocalNode> extras) {
        this(null, count, ncpus, mem, null, null, extras);
    }

    /** Takes the values that the given layout sets, and keeps the rest. */
    NodeLayout overriddenBy(NodeLayout wanted) {
        return new NodeLayout(
                wanted.hasMoms == null ? hasMoms : wanted.hasMoms,
                wanted.count == null ? count : wanted.count,
                wanted.ncpus == null ? ncpus : wanted.ncpus,
                wanted.mem == null ? mem : wanted.mem,
                wanted.gpus == null ? gpus : wanted.gpus,
                wanted.vnodes == null ? vnodes : wanted.vnodes,
                Stream.concat(extras.stream(), wanted.extras.stream())
                        .distinct()
                        .toList());
    }

    List<LocalNode> nodes(String machine) {
        if (Boolean.FALSE.equals(hasMoms)) {
            return extras;
        }
        Stream<String> names = count == null
                ? Stream.of(machine)
                : IntStream.rangeClosed(1, count).mapToObj(i -> "node" + i);
        return Stream.concat(names.map(name -> new LocalNode(name, ncpus, mem, gpus, vnodes)), extras.stream())
                .toList();
    }
}
