package org.partita.mom;

import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import org.partita.core.error.Refusal;
import org.partita.core.value.Size;
import org.partita.mom.contain.CgroupHierarchies;
import org.partita.mom.contain.OtherMomDetector;
import org.partita.mom.machine.Cpu;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.LocalMachine;
import org.partita.mom.machine.OfferedResources;
import org.partita.mom.machine.VnodeSplitter;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of pbs_mom. */
@Command(name = "pbs_mom", description = "Runs jobs on this machine, as one node of the cluster.", sortOptions = false)
final class MomOptions {
    /** A node's name is also used as a directory name, and in exec_host and exec_vnode. */
    private static final Pattern NODE_NAME_PATTERN = Pattern.compile("\\w[\\w.-]{0,254}");

    @Option(names = "--name", paramLabel = "NODE", description = "The node's name. Default: the host's.")
    @Nullable
    String name;

    @Option(names = "--ncpus", paramLabel = "N", description = "The CPUs to offer. Default: all.")
    @Nullable
    Integer ncpus;

    @Option(names = "--mem", paramLabel = "SIZE", description = "The memory to offer, such as 16gb. Default: all.")
    @Nullable
    String mem;

    @Option(
            names = "--gpus",
            paramLabel = "N|FILE,...",
            description = "The GPUs to offer: a number, or their device files. Default: all of NVIDIA's.")
    @Nullable
    String gpus;

    @Option(
            names = "--vnodes",
            paramLabel = "HOW",
            description =
                    "Divides the host into the nodes NODE[0], NODE[1]...: socket, a number of equal parts, or sizes such as 2:ncpus=4:mem=8gb+ncpus=8:ngpus=1. Default: none.")
    String vnodes = VnodeSplitter.NONE;

    @Option(
            names = "--cgroups",
            paramLabel = "WHICH",
            description = "The cgroups to use: any, v1, v2 or none. Default: any.")
    CgroupHierarchies.VersionChoice cgroups = CgroupHierarchies.VersionChoice.ANY;

    @Option(
            names = "--pin",
            negatable = true,
            description = "Whether a job gets CPUs of its own. Default: while no other mom runs on this host.")
    @Nullable
    Boolean pin;

    @Option(names = "-N", description = "Stay in the foreground, as it always does.")
    boolean foreground;

    @Option(names = "-p", description = "Let the jobs of an earlier mom run on, as it always does.")
    boolean preservesJobs;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    String nodeName(Supplier<String> host) {
        String node = name == null ? host.get() : name;
        if (!NODE_NAME_PATTERN.matcher(node).matches()) {
            throw new FatalException(
                    "'" + node + "' cannot name a node; give --name letters, digits, '.', '_' and '-'");
        }
        return node;
    }

    OfferedResources offeredResources(String node, LocalMachine machine) {
        int count = ncpus(machine);
        List<Cpu> cpus = count <= machine.cpus().size() ? machine.cpus(count) : List.of();
        return new OfferedResources(
                node,
                count,
                memBytes(machine),
                cpus,
                gpus == null ? machine.gpus() : Gpu.fromOption(gpus, machine.gpus()));
    }

    /**
     * Returns the test for whether jobs may be pinned to CPUs. By default they are not in a container with a CPU quota,
     * since it shares its CPUs with others.
     */
    BooleanSupplier pinningCondition(LocalMachine machine, OfferedResources offered) {
        if (Boolean.TRUE.equals(pin) && offered.cpus().size() < offered.ncpus()) {
            throw new FatalException(
                    "--pin: this machine has only " + machine.cpus().size() + " CPUs; lower --ncpus");
        }
        OtherMomDetector detector = OtherMomDetector.register(OtherMomDetector.HOST_LOCK_FILE);
        return () -> pin == null ? machine.usableCpus() == machine.cpus().size() && detector.isOnlyMom() : pin;
    }

    private int ncpus(LocalMachine machine) {
        if (ncpus != null && ncpus < 0) {
            throw new FatalException("--ncpus " + ncpus + ": expected 0 or more");
        }
        return ncpus == null ? machine.usableCpus() : ncpus;
    }

    private long memBytes(LocalMachine machine) {
        try {
            return mem == null ? machine.memBytes() : Size.parse(mem).bytes();
        } catch (Refusal e) {
            throw new FatalException("--mem " + mem + ": expected a size such as 512mb or 4gb", e);
        }
    }
}
