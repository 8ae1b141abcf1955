package org.partita.mom.contain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.partita.mom.contain.CgroupHierarchies.Capability;
import org.partita.mom.launch.ShepherdFields;
import org.partita.mom.run.CannotStartException;

/**
 * Puts a run's limits into the kernel's terms, as the fields that cgroup.c carries out. Where a field names a file, a
 * newline and some text follow.
 *
 * <ul>
 *   <li>{@code cgroup}: a directory to make, enter and remove
 *   <li>{@code set}, {@code try}, {@code pin}: what to write first; a try may fail, and a pin is written again at each thaw
 *   <li>{@code freeze}, {@code thaw}: what to write then
 *   <li>{@code swap}, {@code no_swap}: what to try after a freeze, and before a thaw
 *   <li>{@code cpu_nanos}, {@code cpu_micros}, {@code mem_*}: the sum of the numbers after the texts, one on each line, that begin lines of the file
 *   <li>{@code oom_events}: a directory of version 1, which counts kills whoever ran out of memory, and tells who did only by events
 *   <li>{@code fence}: a directory whose processes may not open the devices in {@code deny}
 * </ul>
 */
record JobCgroupSettings(CgroupHierarchies hierarchies, String name, ShepherdFields fields) {
    private static final long PERIOD_MICROS = 100_000;
    private static final int DEFAULT_SWAPPINESS = 60;

    private record Cgroup(Path directory, boolean v2) {}

    void addFreezerAndCounters() {
        ifAvailable(Capability.FREEZER, cgroup -> {
            add("freeze", cgroup, cgroup.v2 ? "cgroup.freeze" : "freezer.state", cgroup.v2 ? "1" : "FROZEN");
            add("thaw", cgroup, cgroup.v2 ? "cgroup.freeze" : "freezer.state", cgroup.v2 ? "0" : "THAWED");
        });
        ifAvailable(Capability.CPU_TIME, cgroup -> {
            if (cgroup.v2) {
                add("cpu_micros", cgroup, "cpu.stat", "usage_usec ");
            } else {
                add("cpu_nanos", cgroup, "cpuacct.usage", "");
            }
        });
        ifAvailable(Capability.MEMORY, this::addMemoryCounters);
    }

    /**
     * The kernel's peak, which cgroup v2 has since Linux 5.19, includes the page cache. The memory that a job needs is
     * therefore counted as anonymous pages, which include shared memory and tmpfs, plus locked pages and the kernel's
     * own memory.
     */
    private void addMemoryCounters(Cgroup cgroup) {
        if (cgroup.v2) {
            add("mem_bytes", cgroup, "memory.peak", "");
            add(
                    "mem_needed",
                    cgroup,
                    "memory.stat",
                    "active_anon \ninactive_anon \nunevictable \nkernel_stack \npagetables \nslab_unreclaimable ");
            add("mem_mapped", cgroup, "memory.stat", "file_mapped ");
            add("mem_kills", cgroup, "memory.events", "oom_kill ");
        } else {
            add("mem_bytes", cgroup, "memory.max_usage_in_bytes", "");
            add("mem_needed", cgroup, "memory.stat", "total_active_anon \ntotal_inactive_anon \ntotal_unevictable ");
            add("mem_mapped", cgroup, "memory.stat", "total_mapped_file ");
            add("mem_kills", cgroup, "memory.oom_control", "oom_kill ");
        }
    }

    /**
     * Also disables swap, which would let a job exceed its limit. A frozen job may swap, since otherwise the kernel
     * would kill it to make room at a site that gives its memory to other jobs. The swap files exist only if the kernel
     * has swap accounting.
     */
    void limitMemory(long bytes) {
        ifAvailable(Capability.MEMORY, cgroup -> {
            if (cgroup.v2) {
                add("set", cgroup, "memory.max", bytes);
                add("try", cgroup, "memory.swap.max", 0);
                add("swap", cgroup, "memory.swap.max", "max");
                add("no_swap", cgroup, "memory.swap.max", 0);
                add("mem_overruns", cgroup, "memory.events", "oom ");
            } else {
                add("set", cgroup, "memory.limit_in_bytes", bytes);
                add("try", cgroup, "memory.memsw.limit_in_bytes", bytes);
                add("try", cgroup, "memory.swappiness", 0);
                add("swap", cgroup, "memory.swappiness", DEFAULT_SWAPPINESS);
                add("no_swap", cgroup, "memory.swappiness", 0);
                add("try", cgroup, "memory.oom_control", 0);
                fields.add("oom_events", cgroup.directory);
                add("mem_overruns", cgroup, "memory.oom_control", "oom_kill ");
            }
        });
    }

    /**
     * The write may fail: cgroup v1 refuses a quota above that of the mom's own cgroup, and that lower quota then
     * applies anyway.
     */
    void limitCpuTime(long cpus) {
        ifAvailable(Capability.CPU_QUOTA, cgroup -> {
            if (cgroup.v2) {
                add("try", cgroup, "cpu.max", cpus * PERIOD_MICROS + " " + PERIOD_MICROS);
            } else {
                add("try", cgroup, "cpu.cfs_period_us", PERIOD_MICROS);
                add("try", cgroup, "cpu.cfs_quota_us", cpus * PERIOD_MICROS);
            }
        });
    }

    /** In cgroup v1, no process can enter a cpuset until its memory nodes are set. */
    void pin(List<Integer> cpus) {
        ifAvailable(Capability.PINNING, cgroup -> {
            if (!cgroup.v2) {
                add("set", cgroup, "cpuset.mems", memoryNodes(cgroup));
            }
            add("pin", cgroup, "cpuset.cpus", commaSeparated(cpus));
        });
    }

    /** Returns the same fields, pinned to other CPUs. */
    static ShepherdFields withPinnedCpus(ShepherdFields bounds, List<Integer> cpus) {
        ShepherdFields moved = bounds.without("pin");
        bounds.all("pin")
                .forEach(entry -> moved.add("pin", entry.substring(0, entry.indexOf('\n') + 1) + commaSeparated(cpus)));
        return moved;
    }

    /** Denies access to character devices, given as major:minor. */
    void denyDevices(List<String> devices) {
        ifAvailable(Capability.DEVICES, cgroup -> {
            if (cgroup.v2) {
                fields.add("fence", cgroup.directory);
                devices.forEach(device -> fields.add("deny", device));
            } else {
                devices.forEach(device -> add("set", cgroup, "devices.deny", "c " + device + " rwm"));
            }
        });
    }

    static String commaSeparated(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(","));
    }

    private void ifAvailable(Capability capability, Consumer<Cgroup> use) {
        hierarchies.parent(capability).ifPresent(parent -> {
            Path directory = parent.directory().resolve(name);
            if (!fields.all("cgroup").contains(directory.toString())) {
                fields.add("cgroup", directory);
            }
            use.accept(new Cgroup(directory, parent.v2()));
        });
    }

    private void add(String key, Cgroup cgroup, String file, Object text) {
        fields.add(key, cgroup.directory.resolve(file) + "\n" + text);
    }

    private static String memoryNodes(Cgroup cgroup) {
        Path file = cgroup.directory.resolveSibling("cpuset.mems");
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new CannotStartException("cannot read " + file);
        }
    }
}
