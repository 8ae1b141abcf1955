package org.partita.mom.run;

import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.json.Json;
import org.partita.core.timer.Timers;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Hello;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.ToMom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The mom's logic. It carries out the server's orders, which are idempotent, and reports on each run until it is told
 * to forget it. Use it from one thread.
 */
public final class Mom {
    static final Duration SUPERVISE_RETRY_DELAY = Duration.ofMillis(500);
    private static final Logger LOG = LoggerFactory.getLogger(Mom.class);

    private final String node;
    private final Shepherds shepherds;
    private final Timers timers;
    private final Consumer<FromMom> server;
    private final ProgressReporter progress;

    // Each known run is in exactly one of these three collections.
    private final Map<RunId, FromMom.ActiveRun> running = new LinkedHashMap<>();
    private final Map<RunId, Ended> ended = new LinkedHashMap<>();
    private final Set<RunId> abandoned = new HashSet<>();
    private NodeHardware hardware;
    private boolean isStopping;

    /**
     * Makes a mom that has yet to {@link #recover}.
     *
     * @param server sends a message, or drops it while there is no connection
     */
    public Mom(String node, NodeHardware hardware, Shepherds shepherds, Timers timers, Consumer<FromMom> server) {
        this.node = node;
        this.hardware = hardware;
        this.shepherds = shepherds;
        this.timers = timers;
        this.server = server;
        progress = new ProgressReporter(shepherds, timers, server);
    }

    /** Recovers the runs that an earlier mom left. Call it once, before anything else. */
    public void recover() {
        for (RunId run : shepherds.recordedRuns()) {
            if (shepherds.isAbandoned(run)) {
                abandoned.add(run);
                shepherds.supervise(run);
            } else {
                shepherds.result(run).ifPresentOrElse(end -> ended.put(run, end), () -> trackAndSupervise(run));
            }
        }
        LOG.info("Found {} running and {} ended jobs", running.size(), ended.size());
        progress.scheduleReports();
        timers.schedule(FromMom.RunInventory.PERIOD, this::sendRunInventory);
    }

    public void connected() {
        server.accept(new Hello(node, hardware, List.copyOf(running.keySet()), List.copyOf(ended.values())));
        progress.reportAll();
        if (isStopping) {
            announceStop();
        }
    }

    /** If the server is unreachable, it learns of the change from the next Hello. */
    public void hardwareChanged(NodeHardware changed) {
        hardware = changed;
        if (!isStopping) {
            server.accept(new FromMom.HardwareChanged(changed));
        }
    }

    /**
     * Tells the server that this mom is about to exit and leave its jobs running. It starts no more runs afterwards.
     */
    public void announceStop() {
        isStopping = true;
        server.accept(new FromMom.Stopping(Stream.concat(running.keySet().stream(), ended.keySet().stream())
                .toList()));
    }

    public void received(ToMom order) {
        if (order instanceof ToMom.Start start) {
            start(start.launch());
        } else if (order instanceof ToMom.SetRunMode setRunMode && running.containsKey(setRunMode.run())) {
            shepherds.setRunMode(setRunMode.run(), setRunMode.pace());
            running.computeIfPresent(
                    setRunMode.run(),
                    (run, active) -> new FromMom.ActiveRun(run, setRunMode.pace(), active.stopping()));
        } else if (order instanceof ToMom.DeliverNotice deliverNotice && running.containsKey(deliverNotice.run())) {
            shepherds.passNotice(deliverNotice.run(), deliverNotice.notice());
        } else if (order instanceof ToMom.Stop stop) {
            stop(stop.run(), stop.requeue());
        } else if (order instanceof ToMom.Forget forget) {
            forget(forget.run());
        }
    }

    /**
     * Handles a shepherd's exit. If it left no result, another shepherd is started, which finds out what happened to
     * the job.
     */
    public void shepherdExited(RunId run) {
        Optional<Ended> result = shepherds.result(run);
        if (result.isEmpty()) {
            timers.schedule(SUPERVISE_RETRY_DELAY, () -> shepherds.supervise(run));
        } else if (abandoned.remove(run)) {
            // The log is the only record of where an abandoned run's undelivered files are.
            logEnd(result.get());
            shepherds.remove(run);
        } else {
            reportEnd(result.get());
        }
    }

    private void sendRunInventory() {
        timers.schedule(FromMom.RunInventory.PERIOD, this::sendRunInventory);
        server.accept(new FromMom.RunInventory(List.copyOf(running.values()), List.copyOf(ended.values())));
    }

    private void start(LaunchSpec launchSpec) {
        RunId run = launchSpec.run();
        if (isKnown(run) || isStopping) {
            return;
        }
        try {
            shepherds.record(launchSpec);
        } catch (CannotStartException e) {
            endUnstarted(run, e.endCause(), ExitStatus.NOT_STARTED, e.getMessage());
            return;
        }
        trackAndSupervise(run);
        LOG.info("Started {} for {}", run, launchSpec.spec().owner().user());
    }

    private void stop(RunId run, boolean requeue) {
        if (running.containsKey(run)) {
            shepherds.stop(run, requeue);
            running.computeIfPresent(run, (same, active) -> new FromMom.ActiveRun(run, active.pace(), true));
        } else if (ended.containsKey(run)) {
            server.accept(ended.get(run));
        } else if (!abandoned.contains(run)) {
            endUnstarted(run, EndCause.STOPPED, ExitStatus.TERMINATED, null);
        }
    }

    private void forget(RunId run) {
        if (running.containsKey(run)) {
            LOG.info("Killing {}, which the server has given up", run);
            shepherds.abandon(run);
            running.remove(run);
            progress.untrack(run);
            abandoned.add(run);
        } else if (ended.remove(run) != null) {
            shepherds.remove(run);
        }
    }

    private boolean isKnown(RunId run) {
        return running.containsKey(run) || ended.containsKey(run) || abandoned.contains(run);
    }

    private void trackAndSupervise(RunId run) {
        running.put(run, new FromMom.ActiveRun(run, RunMode.RUNNING, false));
        superviseAfterEarlierAttempts(run);
        progress.track(run);
    }

    /**
     * Waits until earlier abandoned attempts of the job are gone. Their cleanup, such as the epilogue, could otherwise
     * remove this run's files.
     */
    private void superviseAfterEarlierAttempts(RunId run) {
        if (abandoned.stream().anyMatch(other -> other.job() == run.job() && other.attempt() < run.attempt())) {
            timers.schedule(SUPERVISE_RETRY_DELAY, () -> superviseAfterEarlierAttempts(run));
        } else {
            shepherds.supervise(run);
        }
    }

    private void endUnstarted(RunId run, EndCause cause, int exitStatus, @Nullable String detail) {
        reportEnd(new Ended(run, cause, exitStatus, ResourceUsage.NONE, timers.epochSeconds(), detail));
    }

    private void reportEnd(Ended end) {
        running.remove(end.run());
        progress.untrack(end.run());
        ended.put(end.run(), end);
        server.accept(end);
        logEnd(end);
    }

    private static void logEnd(Ended end) {
        LOG.info("Ended {}: {}", end.run(), Json.text(end));
    }
}
