package org.partita.mom.contain;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gets controllers for jobs in version 2, where no cgroup but the root can both hold processes and hand controllers
 * down. The processes move into a leaf, but only if the cgroup is the mom's to arrange.
 */
final class Delegation {
    static final String LEAF = "partita.daemons";

    private static final Logger LOG = LoggerFactory.getLogger(Delegation.class);
    private static final String PROCESSES = "cgroup.procs";
    private static final String HANDED_DOWN = "cgroup.subtree_control";

    private Delegation() {}

    /** A mom that starts in the leaf, as after a restart, was given the cgroup above it. */
    static Path top(Path own) {
        return own.endsWith(LEAF) ? own.resolve("..").normalize() : own;
    }

    /** Returns the controllers that cgroups beneath this one will have. */
    static Set<String> enable(Path cgroup, List<String> wanted) {
        Set<String> enabled = new HashSet<>();
        try {
            enabled.addAll(words(cgroup.resolve(HANDED_DOWN)));
            List<String> offered = words(cgroup.resolve("cgroup.controllers"));
            List<String> missing = wanted.stream()
                    .filter(name -> offered.contains(name) && !enabled.contains(name))
                    .toList();
            if (!missing.isEmpty() && (isRoot(cgroup) || vacate(cgroup))) {
                for (String controller : missing) {
                    if (append(cgroup.resolve(HANDED_DOWN), "+" + controller)) {
                        enabled.add(controller);
                    }
                }
            }
        } catch (IOException e) {
            LOG.warn("Cannot arrange {}: {}", cgroup, e.toString());
        }
        return enabled;
    }

    private static boolean isRoot(Path cgroup) {
        return Files.notExists(cgroup.resolve("cgroup.type"));
    }

    private static boolean vacate(Path cgroup) throws IOException {
        List<String> pids = words(cgroup.resolve(PROCESSES));
        String self = Long.toString(ProcessHandle.current().pid());
        if (!pids.stream().allMatch(self::equals) && !isMarked(cgroup)) {
            LOG.warn(
                    "{} holds other processes, so jobs get no controllers; start the mom in a unit with Delegate=yes",
                    cgroup);
            return false;
        }
        Path leaf = Files.createDirectories(cgroup.resolve(LEAF));
        // One that is being moved may fork meanwhile.
        for (Set<String> moved = new HashSet<>(); !moved.containsAll(pids); pids = words(cgroup.resolve(PROCESSES))) {
            pids.stream().filter(moved::add).forEach(pid -> append(leaf.resolve(PROCESSES), pid));
        }
        return true;
    }

    /** As systemd marks the cgroup of a unit with Delegate=yes. */
    private static boolean isMarked(Path cgroup) {
        try {
            return Files.readAttributes(cgroup, "user:*").containsKey("delegate");
        } catch (IOException noAttributes) {
            return false;
        }
    }

    private static boolean append(Path file, String line) {
        try {
            Files.writeString(file, line + "\n", StandardOpenOption.APPEND);
            return true;
        } catch (IOException e) {
            LOG.warn("Cannot write {} to {}: {}", line, file, e.getMessage());
            return false;
        }
    }

    private static List<String> words(Path file) throws IOException {
        return Stream.of(Files.readString(file).split("\\s+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
