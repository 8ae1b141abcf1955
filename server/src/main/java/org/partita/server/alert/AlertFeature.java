package org.partita.server.alert;

import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.partita.server.feature.DaemonResources;
import org.partita.server.feature.Feature;
import org.partita.server.feature.ServerKernel;
import org.partita.server.hook.MomHookFailureTracker;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.job.status.JobComments;
import org.partita.server.node.StartFailureTracker;
import org.partita.server.state.periodic.TickPhase;
import org.partita.server.tree.wait.DeadlockDetector;

/** Alerts about faults that an admin must know of. */
public final class AlertFeature implements Feature {
    public final AlertMonitor monitor;

    private final DownNodeTracker downNodes;

    /** The supplier returns the mail that was dropped since its last call. */
    public AlertFeature(
            ServerKernel kernel,
            RunDispatcher runs,
            StartFailureTracker startFailures,
            MomHookFailureTracker hookFailures,
            DeadlockDetector deadlocks,
            JobComments comments,
            Supplier<Map<String, String>> lostMail,
            Consumer<AlertMessage> sender) {
        downNodes = new DownNodeTracker(kernel.writer());
        monitor = new AlertMonitor(
                kernel.writer(),
                runs,
                startFailures,
                hookFailures,
                kernel.scheds(),
                downNodes,
                deadlocks,
                comments,
                lostMail,
                sender);
    }

    @Override
    public void register(ServerKernel kernel) {
        kernel.observe(downNodes);
        kernel.tasks().everySecond(TickPhase.WHILE_ACTIVE, monitor::tick);
    }

    @Override
    public void registerIo(ServerKernel kernel, DaemonResources daemon) {
        new AlertRoutes(kernel.writer(), monitor).addTo(daemon.routes());
    }
}
