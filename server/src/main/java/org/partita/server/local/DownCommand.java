package org.partita.server.local;

import org.partita.core.error.Fatal;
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
            throw new Fatal("found no cluster in " + home.root() + "; name its directory with --home");
        }
        long jobs = HomeLock.holding(home, new Shutdown(home)::everything);
        System.out.println("Partita is down. Its data stays in " + home.root() + ".");
        if (jobs > 0) {
            System.out.println("Running jobs ended: " + jobs + ". The next 'partita up' requeues the rerunnable ones.");
        }
    }
}
