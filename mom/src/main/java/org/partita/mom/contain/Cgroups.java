package org.partita.mom.contain;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a mom can make cgroups for its jobs: beneath its own, for each duty in the hierarchy that does it. */
public record Cgroups(Map<Duty, Parent> parents) {
    /** The versions that a mom may use. */
    public enum Choice {
        ANY,
        V1,
        V2,
        NONE
    }

    /** What a cgroup can do, with the controller that does it in each version. Version 2 does some things without one. */
    public enum Duty {
        MEMORY("memory", "memory"),
        QUOTA("cpu", "cpu"),
        PINNING("cpuset", "cpuset"),
        CPU_TIME("cpuacct", null),
        FREEZER("freezer", null),
        DEVICES("devices", null);

        private final String inV1;
        private final @Nullable String inV2;

        Duty(String inV1, @Nullable String inV2) {
            this.inV1 = inV1;
            this.inV2 = inV2;
        }
    }

    /** The directory in which jobs' cgroups are made. */
    public record Parent(Path directory, boolean v2) {}

    /** Reads a process's directory in /proc. Version 2 comes first, since one cgroup there does several duties. */
    public static Cgroups find(Path process, Choice choice) {
        Map<Duty, Parent> parents = new EnumMap<>(Duty.class);
        OwnCgroups own = OwnCgroups.read(process);
        if (choice == Choice.ANY || choice == Choice.V1) {
            for (Duty duty : Duty.values()) {
                own.v1(duty.inV1)
                        .filter(Cgroups::isOpen)
                        .ifPresent(directory -> parents.put(duty, new Parent(directory, false)));
            }
        }
        if (choice == Choice.ANY || choice == Choice.V2) {
            own.v2()
                    .map(Delegation::top)
                    .filter(Cgroups::isOpen)
                    .ifPresent(directory -> addV2(directory, own.isRoot(), parents));
        }
        return new Cgroups(parents);
    }

    Optional<Parent> parent(Duty duty) {
        return Optional.ofNullable(parents.get(duty));
    }

    /** Only root may attach the program that guards devices. */
    private static void addV2(Path directory, boolean isRoot, Map<Duty, Parent> parents) {
        Set<String> enabled = Delegation.enable(
                directory,
                Stream.of(Duty.values())
                        .flatMap(duty -> Stream.ofNullable(duty.inV2))
                        .toList());
        for (Duty duty : Duty.values()) {
            if (duty.inV2 == null ? duty != Duty.DEVICES || isRoot : enabled.contains(duty.inV2)) {
                parents.put(duty, new Parent(directory, true));
            }
        }
    }

    private static boolean isOpen(Path directory) {
        return Files.isWritable(directory) && Files.isWritable(directory.resolve("cgroup.procs"));
    }
}
