package org.partita.mom.contain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.partita.mom.contain.Cgroups.Duty;
import org.partita.mom.launch.Fields;
import org.partita.mom.run.CannotStart;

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
final class JobCgroups {
    private static final long PERIOD_MICROS = 100_000;
    private static final int USUAL_SWAPPINESS = 60;

    private final Cgroups cgroups;
    private final String name;
    private final Fields fields;

    private record Group(Path directory, boolean v2) {}

    JobCgroups(Cgroups cgroups, String name, Fields fields) {
        this.cgroups = cgroups;
        this.name = name;
        this.fields = fields;
    }

    void watch() {
        in(Duty.FREEZER, group -> {
            add("freeze", group, group.v2 ? "cgroup.freeze" : "freezer.state", group.v2 ? "1" : "FROZEN");
            add("thaw", group, group.v2 ? "cgroup.freeze" : "freezer.state", group.v2 ? "0" : "THAWED");
        });
        in(Duty.CPU_TIME, group -> {
            if (group.v2) {
                add("cpu_micros", group, "cpu.stat", "usage_usec ");
            } else {
                add("cpu_nanos", group, "cpuacct.usage", "");
            }
        });
        in(Duty.MEMORY, this::watchMemory);
    }

    /**
     * The kernel's peak, which version 2 has since Linux 5.19, includes the page cache. What a job needs is on the lists of
     * anonymous pages, which hold shared memory and tmpfs too, or is locked, or is the kernel's own.
     */
    private void watchMemory(Group group) {
        if (group.v2) {
            add("mem_bytes", group, "memory.peak", "");
            add(
                    "mem_needed",
                    group,
                    "memory.stat",
                    "active_anon \ninactive_anon \nunevictable \nkernel_stack \npagetables \nslab_unreclaimable ");
            add("mem_mapped", group, "memory.stat", "file_mapped ");
            add("mem_kills", group, "memory.events", "oom_kill ");
        } else {
            add("mem_bytes", group, "memory.max_usage_in_bytes", "");
            add("mem_needed", group, "memory.stat", "total_active_anon \ntotal_inactive_anon \ntotal_unevictable ");
            add("mem_mapped", group, "memory.stat", "total_mapped_file ");
            add("mem_kills", group, "memory.oom_control", "oom_kill ");
        }
    }

    /**
     * Swap would let a job outgrow its limit. A frozen one may swap, or the kernel would kill it to make room where a site
     * gives its memory to others. The files exist only where the kernel counts swap.
     */
    void limitMemory(long bytes) {
        in(Duty.MEMORY, group -> {
            if (group.v2) {
                add("set", group, "memory.max", bytes);
                add("try", group, "memory.swap.max", 0);
                add("swap", group, "memory.swap.max", "max");
                add("no_swap", group, "memory.swap.max", 0);
                add("mem_overruns", group, "memory.events", "oom ");
            } else {
                add("set", group, "memory.limit_in_bytes", bytes);
                add("try", group, "memory.memsw.limit_in_bytes", bytes);
                add("try", group, "memory.swappiness", 0);
                add("swap", group, "memory.swappiness", USUAL_SWAPPINESS);
                add("no_swap", group, "memory.swappiness", 0);
                add("try", group, "memory.oom_control", 0);
                fields.add("oom_events", group.directory);
                add("mem_overruns", group, "memory.oom_control", "oom_kill ");
            }
        });
    }

    /** Version 1 refuses a quota above that of the mom's own cgroup, which then holds anyway. */
    void limitCpuTime(long cpus) {
        in(Duty.QUOTA, group -> {
            if (group.v2) {
                add("try", group, "cpu.max", cpus * PERIOD_MICROS + " " + PERIOD_MICROS);
            } else {
                add("try", group, "cpu.cfs_period_us", PERIOD_MICROS);
                add("try", group, "cpu.cfs_quota_us", cpus * PERIOD_MICROS);
            }
        });
    }

    /** In version 1 nothing can enter a cpuset before it has memory nodes. */
    void pin(List<Integer> cpus) {
        in(Duty.PINNING, group -> {
            if (!group.v2) {
                add("set", group, "cpuset.mems", memoryNodes(group));
            }
            add("pin", group, "cpuset.cpus", list(cpus));
        });
    }

    /** The same fields with other CPUs. */
    static Fields repinned(Fields bounds, List<Integer> cpus) {
        Fields moved = bounds.without("pin");
        bounds.all("pin").forEach(entry -> moved.add("pin", entry.substring(0, entry.indexOf('\n') + 1) + list(cpus)));
        return moved;
    }

    /** Takes character devices as major:minor. */
    void deny(List<String> devices) {
        in(Duty.DEVICES, group -> {
            if (group.v2) {
                fields.add("fence", group.directory);
                devices.forEach(device -> fields.add("deny", device));
            } else {
                devices.forEach(device -> add("set", group, "devices.deny", "c " + device + " rwm"));
            }
        });
    }

    static String list(List<?> items) {
        return items.stream().map(Object::toString).collect(Collectors.joining(","));
    }

    private void in(Duty duty, Consumer<Group> use) {
        cgroups.parent(duty).ifPresent(parent -> {
            Path directory = parent.directory().resolve(name);
            if (!fields.all("cgroup").contains(directory.toString())) {
                fields.add("cgroup", directory);
            }
            use.accept(new Group(directory, parent.v2()));
        });
    }

    private void add(String key, Group group, String file, Object text) {
        fields.add(key, group.directory.resolve(file) + "\n" + text);
    }

    private static String memoryNodes(Group group) {
        Path file = group.directory.resolveSibling("cpuset.mems");
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            throw new CannotStart("cannot read " + file);
        }
    }
}
