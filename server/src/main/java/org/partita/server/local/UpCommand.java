package org.partita.server.local;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "up",
        description = {
            "Starts whatever is not running, and returns when jobs can run.",
            "Creates the home if it is new. An option that is left out keeps its earlier value."
        })
final class UpCommand implements Runnable {
    @Mixin
    private HomeOption home = new HomeOption();

    @Option(
            names = "--nodes",
            paramLabel = "N",
            converter = Values.NodeCount.class,
            description = "Runs N moms, node1 to nodeN. Default: one, named after this machine.")
    private @Nullable Integer nodes;

    @Option(
            names = "--ncpus",
            paramLabel = "N",
            converter = Values.CpuCount.class,
            description = "The CPUs that each node offers. Default: this machine's.")
    private @Nullable Integer ncpus;

    @Option(
            names = "--mem",
            paramLabel = "SIZE",
            converter = Values.Memory.class,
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

    @Mixin
    private PortOption port = new PortOption();

    @Option(
            names = "--db",
            paramLabel = "URL",
            description =
                    "An existing database: postgresql://USER:PASSWORD@HOST:PORT/NAME. Default: a PostgreSQL of the cluster's own.")
    private @Nullable String databaseUrl;

    @Override
    public void run() {
        Setup setup = new LocalCluster(home.home(), System.err)
                .up(new Layout(nodes, ncpus, mem, gpus, vnodes, List.of()), port, Optional.ofNullable(databaseUrl));
        int count = setup.nodes().size();
        System.out.println("Partita is up at " + setup.conf().url() + " with " + count
                + (count == 1 ? " node" : " nodes") + ". To use it:");
        System.out.println("    " + Shell.enter(setup.conf()));
    }
}
