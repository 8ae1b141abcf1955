package org.partita.mom;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import org.partita.core.error.Fatal;

/**
 * What a mom finds out about its machine. In a container, CPUs and memory are the container's.
 *
 * @param boot the kernel's id for this boot
 */
record Machine(int cpus, long memBytes, String boot) {
    static Machine discover() {
        if (Files.notExists(Path.of("/proc/thread-self/children"))) {
            throw new Fatal("this kernel does not list a process's children; use one built with CONFIG_PROC_CHILDREN");
        }
        try {
            return new Machine(
                    Runtime.getRuntime().availableProcessors(),
                    ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize(),
                    Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip());
        } catch (IOException e) {
            throw new Fatal("cannot read " + e.getMessage() + "; mount /proc", e);
        }
    }
}
