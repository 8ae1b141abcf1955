package org.partita.local;

import org.partita.core.error.FatalException;
import org.partita.core.home.Home;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "down",
        description = {
            "Stops every process of the cluster on this host, and keeps its data.",
            "Running jobs are ended; the next 'partita up' requeues the rerunnable ones."
        })
final class DownCommand implements Runnable {
    @Mixin
    private HomeOption option = new HomeOption();

    @Override
    public void run() {
        Home home = option.home();
        if (!HomeLock.exists(home)) {
            throw new FatalException("found no cluster in " + home.root() + "; name its directory with --home");
        }
        long jobs = HomeLock.withLock(home, new ClusterShutdown(home)::stopAll);
        System.out.println("Partita is down. Its data stays in " + home.root() + ".");
        if (jobs > 0) {
            System.out.println("Running jobs ended: " + jobs + ". The next 'partita up' requeues the rerunnable ones.");
        }
    }
}
