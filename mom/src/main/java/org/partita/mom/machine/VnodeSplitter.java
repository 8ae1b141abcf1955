package org.partita.mom.machine;

import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.request.Select;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Resources;

/** Parses --vnodes, and splits the resources that a mom offers into vnodes. */
public final class VnodeSplitter {
    public static final String NONE = "none";

    private static final int MAX_VNODES = 256;
    private static final List<String> SIZE_RESOURCES =
            List.of(BuiltInResources.NCPUS, BuiltInResources.MEM, NodeHardware.NGPUS);
    private static final ResourceCatalog CATALOG =
            new ResourceCatalog(List.of(new ResourceDef(NodeHardware.NGPUS, ResourceType.LONG, "hn")));

    private VnodeSplitter() {}

    /** Returns the vnodes, or an empty list if the host remains a single node. */
    public static List<OfferedResources> split(OfferedResources host, String how) {
        String word = how.strip().toLowerCase(Locale.ROOT);
        if (word.equals(NONE)) {
            return List.of();
        }
        try {
            return word.equals("socket")
                    ? bySocket(host)
                    : bySize(host, Select.parse(word, CATALOG).expanded());
        } catch (Refusal e) {
            throw new FatalException(
                    "--vnodes " + how + ": expected none, socket, a number, or sizes such as 2:ncpus=4:mem=8gb", e);
        }
    }

    /** Memory is split in proportion to the CPUs, and a GPU goes to the socket that it is attached to. */
    private static List<OfferedResources> bySocket(OfferedResources host) {
        if (host.cpus().isEmpty()) {
            throw new FatalException(
                    "--vnodes socket: the CPUs that --ncpus offers do not exist, so they have no sockets");
        }
        List<List<Cpu>> sockets = List.copyOf(host.cpus().stream()
                .collect(Collectors.groupingBy(Cpu::socket, TreeMap::new, Collectors.toList()))
                .values());
        return IntStream.range(0, sockets.size())
                .mapToObj(i -> new OfferedResources(
                        vnodeName(host, i),
                        sockets.get(i).size(),
                        host.memBytes() * sockets.get(i).size() / host.ncpus(),
                        sockets.get(i),
                        host.gpus().stream()
                                .filter(gpu ->
                                        socketOf(gpu, sockets, host.gpus().size()) == i)
                                .toList()))
                .toList();
    }

    private static int socketOf(Gpu gpu, List<List<Cpu>> sockets, int gpus) {
        int[] near = IntStream.range(0, sockets.size())
                .filter(i ->
                        sockets.get(i).stream().anyMatch(cpu -> gpu.nearbyCpus().contains(cpu.id())))
                .toArray();
        return near.length == 1 ? near[0] : gpu.index() * sockets.size() / gpus;
    }

    private static List<OfferedResources> bySize(OfferedResources host, List<Resources> sizes) {
        if (sizes.size() > MAX_VNODES) {
            throw new FatalException("--vnodes: a mom has at most " + MAX_VNODES + " vnodes");
        }
        if (!sizes.stream()
                .allMatch(size -> SIZE_RESOURCES.containsAll(size.values().keySet()))) {
            throw new FatalException("--vnodes takes ncpus, mem and ngpus; set other resources with qmgr");
        }
        long[] cpus = boundaries(sizes, BuiltInResources.NCPUS, host.ncpus());
        long[] mem = boundaries(sizes, BuiltInResources.MEM, host.memBytes());
        long[] gpus = boundaries(sizes, NodeHardware.NGPUS, host.gpus().size());
        return IntStream.range(0, sizes.size())
                .mapToObj(i -> new OfferedResources(
                        vnodeName(host, i),
                        (int) (cpus[i + 1] - cpus[i]),
                        mem[i + 1] - mem[i],
                        host.cpus().isEmpty() ? List.of() : host.cpus().subList((int) cpus[i], (int) cpus[i + 1]),
                        host.gpus().subList((int) gpus[i], (int) gpus[i + 1])))
                .toList();
    }

    /**
     * Returns the offset at which each vnode's part of a resource begins, followed by the end of the last. Vnodes
     * without a size share the remainder equally.
     */
    private static long[] boundaries(List<Resources> sizes, String resource, long total) {
        long left = total;
        for (Resources size : sizes) {
            if (size.amount(resource) < 0 || size.amount(resource) > left) {
                throw new FatalException("--vnodes: their " + resource + " must add up to no more than the mom offers");
            }
            left -= size.amount(resource);
        }
        long unsized = sizes.stream().filter(size -> !size.has(resource)).count();
        long[] boundaries = new long[sizes.size() + 1];
        for (int i = 0; i < sizes.size(); i++) {
            long part = sizes.get(i).amount(resource);
            if (!sizes.get(i).has(resource)) {
                part = (left + unsized - 1) / unsized;
                left -= part;
                unsized--;
            }
            boundaries[i + 1] = boundaries[i] + part;
        }
        return boundaries;
    }

    private static String vnodeName(OfferedResources host, int index) {
        return host.name() + "[" + index + "]";
    }
}
