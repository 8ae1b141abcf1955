package org.partita.local;

import java.util.Optional;
import org.partita.core.home.Home;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "demo",
        description = {
            "Starts a cluster with two partitions, runs jobs, and shows them.",
            "It adds three nodes, three queues and two schedulers, and leaves the cluster running."
        })
final class DemoCommand implements Runnable {
    @Mixin
    private HomeOption option = new HomeOption();

    @Mixin
    private PortOption port = new PortOption();

    @Override
    public void run() {
        Home home = option.home();
        System.out.println("== Starting PostgreSQL, the server, the agent and the moms in " + home.root());
        HomeSettings settings =
                new LocalCluster(home, System.err).up(DemoPartition.layout(), port, Optional.empty(), null, null);
        new DemoTour(settings.conf()).run();
    }
}
