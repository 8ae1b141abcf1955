package org.partita.mom.machine;

import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.partita.core.cluster.Hardware;
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.request.Select;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.resource.ResourceType;
import org.partita.core.value.Resources;

/** Reads --vnodes, and divides what a mom offers. */
public final class Vnodes {
    public static final String NONE = "none";

    private static final int MOST = 256;
    private static final List<String> SIZES = List.of(BuiltIn.NCPUS, BuiltIn.MEM, Hardware.NGPUS);
    private static final Catalog CATALOG =
            new Catalog(List.of(new ResourceDef(Hardware.NGPUS, ResourceType.LONG, "hn")));

    private Vnodes() {}

    /** Empty if the host stays one node. */
    public static List<Share> divide(Share whole, String how) {
        String word = how.strip().toLowerCase(Locale.ROOT);
        if (word.equals(NONE)) {
            return List.of();
        }
        try {
            return word.equals("socket")
                    ? bySocket(whole)
                    : bySize(whole, Select.parse(word, CATALOG).expanded());
        } catch (Refusal e) {
            throw new Fatal(
                    "--vnodes " + how + ": expected none, socket, a number, or sizes such as 2:ncpus=4:mem=8gb", e);
        }
    }

    /** Memory is divided as the CPUs are, and a GPU goes to the socket that it hangs on. */
    private static List<Share> bySocket(Share whole) {
        if (whole.cpus().isEmpty()) {
            throw new Fatal("--vnodes socket: the CPUs that --ncpus offers do not exist, so they have no sockets");
        }
        List<List<Cpu>> sockets = List.copyOf(whole.cpus().stream()
                .collect(Collectors.groupingBy(Cpu::socket, TreeMap::new, Collectors.toList()))
                .values());
        return IntStream.range(0, sockets.size())
                .mapToObj(i -> new Share(
                        name(whole, i),
                        sockets.get(i).size(),
                        whole.memBytes() * sockets.get(i).size() / whole.ncpus(),
                        sockets.get(i),
                        whole.gpus().stream()
                                .filter(gpu ->
                                        socketOf(gpu, sockets, whole.gpus().size()) == i)
                                .toList()))
                .toList();
    }

    private static int socketOf(Gpu gpu, List<List<Cpu>> sockets, int gpus) {
        int[] near = IntStream.range(0, sockets.size())
                .filter(i -> sockets.get(i).stream().anyMatch(cpu -> gpu.near().contains(cpu.id())))
                .toArray();
        return near.length == 1 ? near[0] : gpu.index() * sockets.size() / gpus;
    }

    private static List<Share> bySize(Share whole, List<Resources> sizes) {
        if (sizes.size() > MOST) {
            throw new Fatal("--vnodes: a mom has at most " + MOST + " vnodes");
        }
        if (!sizes.stream().allMatch(size -> SIZES.containsAll(size.values().keySet()))) {
            throw new Fatal("--vnodes takes ncpus, mem and ngpus; set other resources with qmgr");
        }
        long[] cpus = borders(sizes, BuiltIn.NCPUS, whole.ncpus());
        long[] mem = borders(sizes, BuiltIn.MEM, whole.memBytes());
        long[] gpus = borders(sizes, Hardware.NGPUS, whole.gpus().size());
        return IntStream.range(0, sizes.size())
                .mapToObj(i -> new Share(
                        name(whole, i),
                        (int) (cpus[i + 1] - cpus[i]),
                        mem[i + 1] - mem[i],
                        whole.cpus().isEmpty() ? List.of() : whole.cpus().subList((int) cpus[i], (int) cpus[i + 1]),
                        whole.gpus().subList((int) gpus[i], (int) gpus[i + 1])))
                .toList();
    }

    /** Where each vnode's part of a resource begins, and the last ends. Those that name no size share what is left. */
    private static long[] borders(List<Resources> sizes, String resource, long total) {
        long left = total;
        for (Resources size : sizes) {
            if (size.amount(resource) < 0 || size.amount(resource) > left) {
                throw new Fatal("--vnodes: their " + resource + " must add up to no more than the mom offers");
            }
            left -= size.amount(resource);
        }
        long open = sizes.stream().filter(size -> !size.has(resource)).count();
        long[] borders = new long[sizes.size() + 1];
        for (int i = 0; i < sizes.size(); i++) {
            long part = sizes.get(i).amount(resource);
            if (!sizes.get(i).has(resource)) {
                part = (left + open - 1) / open;
                left -= part;
                open--;
            }
            borders[i + 1] = borders[i] + part;
        }
        return borders;
    }

    private static String name(Share whole, int index) {
        return whole.name() + "[" + index + "]";
    }
}
