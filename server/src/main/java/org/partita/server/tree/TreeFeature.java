package org.partita.server.tree;

import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.job.JobFeature;
import org.partita.server.job.store.JobHistory;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.tree.wait.DeadlockDetector;
import org.partita.server.tree.wait.WaitRegistry;
import org.partita.server.tree.wait.WaitWalltimeClocks;

/** Job trees: the waits of jobs for other jobs, and the deadlocks among them. */
public final class TreeFeature implements Feature {
    public final WaitRegistry waits;
    public final DeadlockDetector deadlocks;

    private final JobFeature jobs;

    public TreeFeature(ServerKernel kernel, WaitRegistry waits, JobFeature jobs) {
        this.waits = waits;
        this.jobs = jobs;
        deadlocks = new DeadlockDetector(kernel.writer(), waits, kernel.scheds(), jobs.comments);
    }

    @Override
    public void register(ServerKernel kernel) {
        WaitWalltimeClocks clocks = new WaitWalltimeClocks(kernel.writer(), waits, jobs.comments);
        // The clocks come second, so that they see the waits that a command has ended.
        kernel.observe(waits);
        kernel.observe(clocks);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, waits::tick);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, deadlocks::tick);
        kernel.tasks().everySecond(TickPhase.FOLLOW_UP, clocks::tick);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        JobHistory history = new JobHistory(daemon.queryPool());
        new JobTreeRoutes(kernel.writer(), history, jobs.finder, jobs.newRenderer(kernel, daemon), waits)
                .addTo(daemon.routes());
    }
}
