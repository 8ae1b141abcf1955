package org.partita.mom;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;
import org.partita.core.error.Refusal;
import org.partita.core.home.ThisHost;
import org.partita.core.value.Size;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The command line of pbs_mom. */
@Command(name = "pbs_mom", description = "Runs jobs on this machine, as one node of the cluster.", sortOptions = false)
final class MomOptions {
    /** The name is also a directory's, and appears in exec_host and exec_vnode. */
    private static final Pattern NAME = Pattern.compile("\\w[\\w.-]{0,254}");

    @Option(names = "--name", paramLabel = "NODE", description = "The node's name. Default: the host's.")
    @Nullable
    String name;

    @Option(names = "--ncpus", paramLabel = "N", description = "The CPUs to offer. Default: all.")
    @Nullable
    Integer ncpus;

    @Option(names = "--mem", paramLabel = "SIZE", description = "The memory to offer, such as 16gb. Default: all.")
    @Nullable
    String mem;

    @Option(names = "--help", usageHelp = true, description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    String node() {
        String node = name == null ? ThisHost.name() : name;
        if (!NAME.matcher(node).matches()) {
            throw new Fatal("'" + node + "' cannot name a node; give --name letters, digits, '.', '_' and '-'");
        }
        return node;
    }

    int ncpus(Machine machine) {
        if (ncpus != null && ncpus < 0) {
            throw new Fatal("--ncpus " + ncpus + ": expected 0 or more");
        }
        return ncpus == null ? machine.cpus() : ncpus;
    }

    long memBytes(Machine machine) {
        try {
            return mem == null ? machine.memBytes() : Size.parse(mem).bytes();
        } catch (Refusal e) {
            throw new Fatal("--mem " + mem + ": expected a size such as 512mb or 4gb", e);
        }
    }
}
