package org.partita.mom.machine;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.partita.core.cluster.Hardware;
import org.partita.core.error.Fatal;
import org.partita.core.home.Version;

/**
 * What a mom finds out about its machine. In a container, CPUs and memory are the container's.
 *
 * @param cpus those that the mom may run on, with the threads of a core and the cores of a socket together
 * @param usableCpus fewer than those if a container limits their time
 * @param boot the kernel's id for this boot
 */
public record Machine(List<Cpu> cpus, int usableCpus, long memBytes, List<Gpu> gpus, String boot) {
    /** Reads proc and sys beneath a root. */
    public static Machine discover(Path root) {
        if (Files.notExists(root.resolve("proc/thread-self/children"))) {
            throw new Fatal("this kernel does not list a process's children; use one built with CONFIG_PROC_CHILDREN");
        }
        try {
            return new Machine(
                    cpus(root),
                    Runtime.getRuntime().availableProcessors(),
                    ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize(),
                    new NvidiaDriver(root).discover(),
                    Files.readString(root.resolve("proc/sys/kernel/random/boot_id"))
                            .strip());
        } catch (IOException e) {
            throw new Fatal("cannot read " + e.getMessage() + "; mount /proc", e);
        }
    }

    /** For a mom that offers only so many: one thread of each core, before a second of any. */
    public List<Cpu> cpus(int count) {
        Map<Cpu, Integer> rank = new HashMap<>();
        Map<List<Integer>, Integer> threads = new HashMap<>();
        cpus.forEach(cpu -> rank.put(cpu, threads.merge(cpu.coreKey(), 1, Integer::sum)));
        Set<Cpu> chosen = cpus.stream()
                .sorted(Comparator.comparing(rank::get))
                .limit(count)
                .collect(Collectors.toSet());
        return cpus.stream().filter(chosen::contains).toList();
    }

    /** What the mom tells the server. */
    public Hardware hardware(Share offer, List<Share> vnodes, String life, String containment) {
        Share own = vnodes.isEmpty() ? offer : new Share(offer.name(), 0, 0, List.of(), List.of());
        return new Hardware(
                offer.name(),
                "linux",
                usableCpus,
                own.ncpus(),
                own.memBytes(),
                Version.FULL,
                life,
                own.equipment(),
                containment,
                vnodes.stream().map(Share::vnode).toList());
    }

    private static List<Cpu> cpus(Path root) throws IOException {
        List<Cpu> cpus = new ArrayList<>();
        Set<Integer> online = Set.copyOf(Cpu.parseList(read(root.resolve("sys/devices/system/cpu/online"), "")));
        for (int id :
                Cpu.parseList(value(Files.readString(root.resolve("proc/self/status")), "Cpus_allowed_list", "[-,\\d]+")
                        .orElse(""))) {
            Path topology = root.resolve("sys/devices/system/cpu/cpu" + id + "/topology");
            if (online.isEmpty() || online.contains(id)) {
                cpus.add(new Cpu(
                        id,
                        Integer.parseInt(read(topology.resolve("physical_package_id"), "0")),
                        Integer.parseInt(read(topology.resolve("core_id"), Integer.toString(id)))));
            }
        }
        cpus.sort(Comparator.comparingInt(Cpu::socket).thenComparingInt(Cpu::core));
        return List.copyOf(cpus);
    }

    static Optional<String> value(String lines, String label, String form) {
        return Pattern.compile("(?m)^" + label + ":\\s*(" + form + ")\\s*$")
                .matcher(lines)
                .results()
                .findFirst()
                .map(line -> line.group(1));
    }

    static String read(Path file, String absent) throws IOException {
        return Files.exists(file) ? Files.readString(file).strip() : absent;
    }
}
