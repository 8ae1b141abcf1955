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
import org.partita.core.cluster.NodeHardware;
import org.partita.core.error.FatalException;
import org.partita.core.home.Version;

/**
 * The hardware that a mom discovers on its machine. In a container, the CPUs and memory are the container's.
 *
 * @param cpus the CPUs that the mom may run on, sorted by socket and core
 * @param usableCpus their number, or fewer if a container has a CPU quota
 * @param bootId the kernel's id for this boot
 */
public record LocalMachine(List<Cpu> cpus, int usableCpus, long memBytes, List<Gpu> gpus, String bootId) {
    /** Reads proc and sys under the given root directory. */
    public static LocalMachine discover(Path root) {
        if (Files.notExists(root.resolve("proc/thread-self/children"))) {
            throw new FatalException(
                    "this kernel does not list a process's children; use one built with CONFIG_PROC_CHILDREN");
        }
        try {
            return new LocalMachine(
                    cpus(root),
                    Runtime.getRuntime().availableProcessors(),
                    ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize(),
                    new NvidiaDriver(root).discover(),
                    Files.readString(root.resolve("proc/sys/kernel/random/boot_id"))
                            .strip());
        } catch (IOException e) {
            throw new FatalException("cannot read " + e.getMessage() + "; mount /proc", e);
        }
    }

    /** Chooses the CPUs for a mom that offers only some: one thread of each core before a second thread of any. */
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

    /** Returns the description that the mom sends to the server. */
    public NodeHardware hardware(
            OfferedResources offered, List<OfferedResources> vnodes, String incarnation, String containment) {
        OfferedResources own =
                vnodes.isEmpty() ? offered : new OfferedResources(offered.name(), 0, 0, List.of(), List.of());
        return new NodeHardware(
                offered.name(),
                "linux",
                usableCpus,
                own.ncpus(),
                own.memBytes(),
                Version.FULL,
                incarnation,
                own.deviceCounts(),
                containment,
                vnodes.stream().map(OfferedResources::toVnode).toList());
    }

    private static List<Cpu> cpus(Path root) throws IOException {
        List<Cpu> cpus = new ArrayList<>();
        Set<Integer> online =
                Set.copyOf(Cpu.parseList(readOrDefault(root.resolve("sys/devices/system/cpu/online"), "")));
        for (int id : Cpu.parseList(
                findLabelledValue(Files.readString(root.resolve("proc/self/status")), "Cpus_allowed_list", "[-,\\d]+")
                        .orElse(""))) {
            Path topology = root.resolve("sys/devices/system/cpu/cpu" + id + "/topology");
            if (online.isEmpty() || online.contains(id)) {
                cpus.add(new Cpu(
                        id,
                        Integer.parseInt(readOrDefault(topology.resolve("physical_package_id"), "0")),
                        Integer.parseInt(readOrDefault(topology.resolve("core_id"), Integer.toString(id)))));
            }
        }
        cpus.sort(Comparator.comparingInt(Cpu::socket).thenComparingInt(Cpu::core));
        return List.copyOf(cpus);
    }

    static Optional<String> findLabelledValue(String lines, String label, String form) {
        return Pattern.compile("(?m)^" + label + ":\\s*(" + form + ")\\s*$")
                .matcher(lines)
                .results()
                .findFirst()
                .map(line -> line.group(1));
    }

    static String readOrDefault(Path file, String absent) throws IOException {
        return Files.exists(file) ? Files.readString(file).strip() : absent;
    }
}
