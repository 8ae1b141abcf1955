package org.partita.local;

import org.jspecify.annotations.Nullable;
import org.partita.core.home.IgnoredPbsConfKeys;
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
            converter = OptionConverters.NodeCount.class,
            description = "Runs N moms, node1 to nodeN. Default: one, named after this machine.")
    private @Nullable Integer count;

    @Mixin
    private NodeOptions nodes = new NodeOptions();

    @Mixin
    private PortOption port = new PortOption();

    @Mixin
    private DatabaseOption database = new DatabaseOption();

    @Mixin
    private FailoverOption failover = new FailoverOption();

    @Override
    public void run() {
        IgnoredPbsConfKeys.warningsFor(home.home().confFile())
                .forEach(warning -> System.err.println("partita: warning: " + warning + ", and is removed"));
        printSummary(new LocalCluster(home.home(), System.err)
                .up(nodes.layout(count), port, database.url(), null, failover.urls()));
    }

    static void printSummary(HomeSettings settings) {
        int count = settings.nodes().size();
        String what = settings.isJoined()
                ? settings.home().hostName() + " is a " + (count == 0 ? "login" : "compute") + " host of "
                        + settings.conf().url()
                : "Partita is up at " + settings.conf().url() + " with " + count + (count == 1 ? " node" : " nodes")
                        + (settings.membership() == null ? "" : " on this host");
        System.out.println(what + ". " + ShellCommandLines.howToUse(settings.conf()));
    }
}
