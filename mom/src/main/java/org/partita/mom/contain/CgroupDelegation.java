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
 * Enables controllers for jobs in cgroup v2. Only the root cgroup may both contain processes and enable controllers for
 * its children, so the processes are moved into a leaf cgroup. That is done only if the mom is alone in its cgroup, or
 * the cgroup is delegated.
 */
final class CgroupDelegation {
    static final String LEAF = "partita.daemons";

    private static final Logger LOG = LoggerFactory.getLogger(CgroupDelegation.class);
    private static final String PROCS_FILE = "cgroup.procs";
    private static final String SUBTREE_CONTROL_FILE = "cgroup.subtree_control";

    private CgroupDelegation() {}

    /** A mom that starts in the leaf, as after a restart, uses the leaf's parent. */
    static Path delegatedRoot(Path own) {
        return own.endsWith(LEAF) ? own.resolve("..").normalize() : own;
    }

    /** Enables the wanted controllers where possible, and returns those that child cgroups will have. */
    static Set<String> enableControllers(Path cgroup, List<String> wanted) {
        Set<String> enabled = new HashSet<>();
        try {
            enabled.addAll(readWords(cgroup.resolve(SUBTREE_CONTROL_FILE)));
            List<String> offered = readWords(cgroup.resolve("cgroup.controllers"));
            List<String> missing = wanted.stream()
                    .filter(name -> offered.contains(name) && !enabled.contains(name))
                    .toList();
            if (!missing.isEmpty() && (isRoot(cgroup) || moveProcessesToLeaf(cgroup))) {
                for (String controller : missing) {
                    if (append(cgroup.resolve(SUBTREE_CONTROL_FILE), "+" + controller)) {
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

    private static boolean moveProcessesToLeaf(Path cgroup) throws IOException {
        List<String> pids = readWords(cgroup.resolve(PROCS_FILE));
        String self = Long.toString(ProcessHandle.current().pid());
        if (!pids.stream().allMatch(self::equals) && !isDelegated(cgroup)) {
            LOG.warn(
                    "{} holds other processes, so jobs get no controllers; start the mom in a unit with Delegate=yes",
                    cgroup);
            return false;
        }
        Path leaf = Files.createDirectories(cgroup.resolve(LEAF));
        // Repeat until none is left, since a process may fork while it is being moved.
        for (Set<String> moved = new HashSet<>();
                !moved.containsAll(pids);
                pids = readWords(cgroup.resolve(PROCS_FILE))) {
            pids.stream().filter(moved::add).forEach(pid -> append(leaf.resolve(PROCS_FILE), pid));
        }
        return true;
    }

    /** systemd sets this extended attribute on the cgroup of a unit with Delegate=yes. */
    private static boolean isDelegated(Path cgroup) {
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

    private static List<String> readWords(Path file) throws IOException {
        return Stream.of(Files.readString(file).split("\\s+", -1))
                .filter(word -> !word.isEmpty())
                .toList();
    }
}
