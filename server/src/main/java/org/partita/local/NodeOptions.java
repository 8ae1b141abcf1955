package org.partita.local;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;
import picocli.CommandLine.Option;

/** The options that say what this host's moms offer. */
final class NodeOptions {
    @Option(
            names = "--mom",
            negatable = true,
            description =
                    "Whether this machine is a node, and runs jobs. Default: it is, but not after 'partita init'.")
    private @Nullable Boolean mom;

    @Option(
            names = "--ncpus",
            paramLabel = "N",
            converter = OptionConverters.CpuCount.class,
            description = "The CPUs that each node offers. Default: this machine's.")
    private @Nullable Integer ncpus;

    @Option(
            names = "--mem",
            paramLabel = "SIZE",
            converter = OptionConverters.Memory.class,
            description = "The memory that each node offers, such as 8gb. Default: this machine's.")
    private @Nullable String mem;

    @Option(
            names = "--gpus",
            paramLabel = "N|FILE,...",
            description = "The GPUs that each node offers: a number, or their device files. Default: this machine's.")
    private @Nullable String gpus;

    @Option(
            names = "--vnodes",
            paramLabel = "HOW",
            description = "Divides each node: socket, a number of equal parts, or sizes as in a select. Default: none.")
    private @Nullable String vnodes;

    NodeLayout layout(@Nullable Integer count) {
        if (count != null && Boolean.FALSE.equals(mom)) {
            throw new FatalException("give --nodes or --no-mom, not both");
        }
        return new NodeLayout(count == null ? mom : Boolean.TRUE, count, ncpus, mem, gpus, vnodes, List.of());
    }
}
