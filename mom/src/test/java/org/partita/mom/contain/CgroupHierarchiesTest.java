package org.partita.mom.contain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.mom.contain.CgroupHierarchies.Capability;
import org.partita.mom.contain.CgroupHierarchies.Parent;
import org.partita.mom.contain.CgroupHierarchies.VersionChoice;

/** Tests where a mom creates cgroups, on trees of plain files that imitate the kernel's. */
class CgroupHierarchiesTest {
    private static final String SELF = ProcessHandle.current().pid() + "\n";

    @TempDir
    Path root;

    @Test
    void aMomThatIsAloneMovesIntoALeafAndHandsControllersDown() throws IOException {
        Path unit = v2("/system.slice/mom.service", "cpuset cpu io memory pids", SELF);
        assertThat(find(VersionChoice.ANY))
                .containsKeys(
                        Capability.MEMORY,
                        Capability.CPU_QUOTA,
                        Capability.PINNING,
                        Capability.FREEZER,
                        Capability.CPU_TIME)
                .allSatisfy((capability, parent) -> assertThat(parent).isEqualTo(new Parent(unit, true)));
        assertThat(unit.resolve("partita.daemons/cgroup.procs")).hasContent(SELF);
        assertThat(unit.resolve("cgroup.subtree_control")).hasContent("+memory\n+cpu\n+cpuset");
    }

    @Test
    void aLoginSessionIsLeftAsItIs() throws IOException {
        Path session = v2("/user.slice/session-1.scope", "cpu memory", "77\n" + SELF);
        assertThat(find(VersionChoice.ANY))
                .containsKeys(Capability.FREEZER, Capability.CPU_TIME)
                .doesNotContainKeys(Capability.MEMORY, Capability.CPU_QUOTA);
        assertThat(session.resolve("partita.daemons/cgroup.procs")).isEmptyFile();
        assertThat(session.resolve("cgroup.subtree_control")).isEmptyFile();
    }

    @Test
    void everyProcessOfADelegatedUnitMovesAndOnlyOfferedControllersAreUsed() throws IOException {
        Path scope = v2("/run.scope", "memory pids", "77\n" + SELF);
        assumeTrue(Files.getFileStore(scope).supportsFileAttributeView("user"));
        Files.setAttribute(scope, "user:delegate", new byte[] {'1'});
        assertThat(find(VersionChoice.V2))
                .containsKey(Capability.MEMORY)
                .doesNotContainKeys(Capability.CPU_QUOTA, Capability.PINNING);
        assertThat(scope.resolve("partita.daemons/cgroup.procs")).hasContent("77\n" + SELF);
    }

    @Test
    void aMomThatStartsInTheLeafUsesTheCgroupAbove() throws IOException {
        Path unit = v2("/mom.service", "cpu memory", "");
        Files.writeString(unit.resolve("cgroup.subtree_control"), "cpu memory\n");
        Files.writeString(root.resolve("cgroup"), "0::/mom.service/partita.daemons\n");
        assertThat(find(VersionChoice.ANY)).containsEntry(Capability.MEMORY, new Parent(unit, true));
        assertThat(unit.resolve("cgroup.subtree_control")).hasContent("cpu memory");
    }

    @Test
    void theRootNeedsNoLeaf() throws IOException {
        Path top = v2("/", "memory", "1\n" + SELF);
        Files.delete(top.resolve("cgroup.type"));
        assertThat(find(VersionChoice.ANY)).containsKey(Capability.MEMORY);
        assertThat(top.resolve("partita.daemons/cgroup.procs")).isEmptyFile();
        assertThat(find(VersionChoice.V1)).isEmpty();
        assertThat(find(VersionChoice.NONE)).isEmpty();
    }

    @Test
    void version1IsFoundThroughJointAndPartialMounts() throws IOException {
        Files.writeString(root.resolve("cgroup"), "3:cpu,cpuacct:/box/a:b\n2:memory:/elsewhere\n1:freezer:/../out\n");
        Files.writeString(
                root.resolve("mountinfo"),
                mount("/box", "cpu", "cgroup", "rw,cpu,cpuacct")
                        + mount("/box", "cpu", "cgroup", "rw,memory")
                        + mount("/", "cpu/a:b", "cgroup", "rw,freezer"));
        Path own = Files.createDirectories(root.resolve("cpu/a:b"));
        Files.createFile(own.resolve("cgroup.procs"));
        assertThat(find(VersionChoice.ANY))
                .isEqualTo(Map.of(
                        Capability.CPU_QUOTA, new Parent(own, false), Capability.CPU_TIME, new Parent(own, false)));
    }

    private Map<Capability, Parent> find(VersionChoice choice) {
        return CgroupHierarchies.discover(root, choice).parents();
    }

    /** The kernel would fill a new leaf with files, so the test creates the leaf in advance. */
    private Path v2(String cgroup, String controllers, String pids) throws IOException {
        Files.writeString(root.resolve("cgroup"), "0::" + cgroup + "\n");
        Files.writeString(root.resolve("mountinfo"), mount("/", "the\\040tree", "cgroup2", "rw,nsdelegate"));
        Path own = Path.of(root + "/the tree" + cgroup);
        Files.createFile(Files.createDirectories(own.resolve("partita.daemons")).resolve("cgroup.procs"));
        Files.createFile(own.resolve("cgroup.subtree_control"));
        Files.writeString(own.resolve("cgroup.type"), "domain\n");
        Files.writeString(own.resolve("cgroup.controllers"), controllers + "\n");
        Files.writeString(own.resolve("cgroup.procs"), pids);
        return own;
    }

    private String mount(String part, String at, String type, String options) {
        return "35 24 0:30 " + part + " " + root + "/" + at + " rw,nosuid shared:9 - " + type + " cgroup " + options
                + "\n";
    }
}
