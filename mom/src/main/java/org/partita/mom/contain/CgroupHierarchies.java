package org.partita.mom.contain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The directories in which a mom can create cgroups for its jobs. For each capability, that is its own cgroup in the
 * hierarchy that provides it.
 */
public record CgroupHierarchies(Map<Capability, Parent> parents) {
    /** The cgroup versions that a mom may use. */
    public enum VersionChoice {
        ANY,
        V1,
        V2,
        NONE
    }

    /**
     * Something that a cgroup can do, with the controller that provides it in each version. Cgroup v2 needs no
     * controller for some.
     */
    public enum Capability {
        MEMORY("memory", "memory"),
        CPU_QUOTA("cpu", "cpu"),
        PINNING("cpuset", "cpuset"),
        CPU_TIME("cpuacct", null),
        FREEZER("freezer", null),
        DEVICES("devices", null);

        private final String v1Controller;
        private final @Nullable String v2Controller;

        Capability(String v1Controller, @Nullable String v2Controller) {
            this.v1Controller = v1Controller;
            this.v2Controller = v2Controller;
        }
    }

    /** The directory in which jobs' cgroups are made. */
    public record Parent(Path directory, boolean v2) {}

    /**
     * Finds the hierarchies from a process's directory in /proc. Cgroup v2 is preferred, since a single cgroup there
     * provides several capabilities.
     */
    public static CgroupHierarchies discover(Path process, VersionChoice choice) {
        Map<Capability, Parent> parents = new EnumMap<>(Capability.class);
        ProcessCgroups own = ProcessCgroups.read(process);
        if (choice == VersionChoice.ANY || choice == VersionChoice.V1) {
            for (Capability capability : Capability.values()) {
                own.v1Directory(capability.v1Controller)
                        .filter(CgroupHierarchies::isWritable)
                        .ifPresent(directory -> parents.put(capability, new Parent(directory, false)));
            }
        }
        if (choice == VersionChoice.ANY || choice == VersionChoice.V2) {
            own.v2Directory()
                    .map(CgroupDelegation::delegatedRoot)
                    .filter(CgroupHierarchies::isWritable)
                    .ifPresent(directory -> addV2(directory, own.isRoot(), parents));
        }
        return new CgroupHierarchies(parents);
    }

    Optional<Parent> parent(Capability capability) {
        return Optional.ofNullable(parents.get(capability));
    }

    /** Device control is available only to root, since only root may attach the BPF device filter. */
    private static void addV2(Path directory, boolean isRoot, Map<Capability, Parent> parents) {
        Set<String> enabled = CgroupDelegation.enableControllers(
                directory,
                Stream.of(Capability.values())
                        .flatMap(capability -> Stream.ofNullable(capability.v2Controller))
                        .toList());
        for (Capability capability : Capability.values()) {
            if (capability.v2Controller == null
                    ? capability != Capability.DEVICES || isRoot
                    : enabled.contains(capability.v2Controller)) {
                parents.put(capability, new Parent(directory, true));
            }
        }
    }

    private static boolean isWritable(Path directory) {
        return Files.isWritable(directory) && Files.isWritable(directory.resolve("cgroup.procs"));
    }
}
