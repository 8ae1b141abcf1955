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
import org.partita.core.cluster.Hardware;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.json.Json;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Hello;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Pace;
import org.partita.core.wire.ToMom;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Obeys the server and answers for each run until told to forget it. Use it from one thread. */
public final class Mom {
    static final Duration TEND_AGAIN = Duration.ofMillis(500);
    private static final Logger LOG = LoggerFactory.getLogger(Mom.class);

    private final String node;
    private final Shepherds shepherds;
    private final Timers timers;
    private final Consumer<FromMom> server;
    private final ProgressReports progress;

    // A run that the mom knows is in exactly one of these three.
    private final Map<RunId, FromMom.Going> running = new LinkedHashMap<>();
    private final Map<RunId, Ended> ended = new LinkedHashMap<>();
    private final Set<RunId> abandoned = new HashSet<>();
    private Hardware hardware;
    private boolean isStopping;

    /**
     * Makes a mom that has yet to {@link #recover}.
     *
     * @param server sends a message, or drops it while there is no connection
     */
    public Mom(String node, Hardware hardware, Shepherds shepherds, Timers timers, Consumer<FromMom> server) {
        this.node = node;
        this.hardware = hardware;
        this.shepherds = shepherds;
        this.timers = timers;
        this.server = server;
        progress = new ProgressReports(shepherds, timers, server);
    }

    /** Takes over what an earlier mom left. Call it once, before anything else. */
    public void recover() {
        for (RunId run : shepherds.recorded()) {
            if (shepherds.isAbandoned(run)) {
                abandoned.add(run);
                shepherds.tend(run);
            } else {
                shepherds.result(run).ifPresentOrElse(end -> ended.put(run, end), () -> tend(run));
            }
        }
        LOG.info("Found {} running and {} ended jobs", running.size(), ended.size());
        progress.repeat();
        timers.after(FromMom.Roll.PERIOD, this::callRoll);
    }

    public void connected() {
        server.accept(new Hello(node, hardware, List.copyOf(running.keySet()), List.copyOf(ended.values())));
        progress.reportAll();
        if (isStopping) {
            announceStop();
        }
    }

    /** A server that is away learns it from the next hello. */
    public void hardwareChanged(Hardware changed) {
        hardware = changed;
        if (!isStopping) {
            server.accept(new FromMom.HardwareChanged(changed));
        }
    }

    /** Tells the server that this mom is about to exit and leave its jobs running. It starts no more. */
    public void announceStop() {
        isStopping = true;
        server.accept(new FromMom.Stopping(Stream.concat(running.keySet().stream(), ended.keySet().stream())
                .toList()));
    }

    public void received(ToMom order) {
        if (order instanceof ToMom.Start start) {
            start(start.launch());
        } else if (order instanceof ToMom.Pause pause && running.containsKey(pause.run())) {
            shepherds.pause(pause.run(), pause.pace());
            running.computeIfPresent(
                    pause.run(), (run, going) -> new FromMom.Going(run, pause.pace(), going.stopping()));
        } else if (order instanceof ToMom.Tell tell && running.containsKey(tell.run())) {
            shepherds.pass(tell.run(), tell.notice());
        } else if (order instanceof ToMom.Stop stop) {
            stop(stop.run(), stop.requeue());
        } else if (order instanceof ToMom.Forget forget) {
            forget(forget.run());
        }
    }

    /** A shepherd is gone. If it left no result, another is sent, which finds out what became of the job. */
    public void shepherdLeft(RunId run) {
        Optional<Ended> result = shepherds.result(run);
        if (result.isEmpty()) {
            timers.after(TEND_AGAIN, () -> shepherds.tend(run));
        } else if (abandoned.remove(run)) {
            // Nobody else is told where its undelivered files are.
            logEnd(result.get());
            shepherds.remove(run);
        } else {
            end(result.get());
        }
    }

    private void callRoll() {
        timers.after(FromMom.Roll.PERIOD, this::callRoll);
        server.accept(new FromMom.Roll(List.copyOf(running.values()), List.copyOf(ended.values())));
    }

    private void start(Launch launch) {
        RunId run = launch.run();
        if (knows(run) || isStopping) {
            return;
        }
        try {
            shepherds.record(launch);
        } catch (CannotStart e) {
            endUnstarted(run, e.kind(), ExitStatus.NOT_STARTED, e.getMessage());
            return;
        }
        tend(run);
        LOG.info("Started {} for {}", run, launch.spec().owner().user());
    }

    private void stop(RunId run, boolean requeue) {
        if (running.containsKey(run)) {
            shepherds.stop(run, requeue);
            running.computeIfPresent(run, (same, going) -> new FromMom.Going(run, going.pace(), true));
        } else if (ended.containsKey(run)) {
            server.accept(ended.get(run));
        } else if (!abandoned.contains(run)) {
            endUnstarted(run, Cause.STOPPED, ExitStatus.TERMINATED, null);
        }
    }

    private void forget(RunId run) {
        if (running.containsKey(run)) {
            LOG.info("Killing {}, which the server has given up", run);
            shepherds.abandon(run);
            running.remove(run);
            progress.drop(run);
            abandoned.add(run);
        } else if (ended.remove(run) != null) {
            shepherds.remove(run);
        }
    }

    private boolean knows(RunId run) {
        return running.containsKey(run) || ended.containsKey(run) || abandoned.contains(run);
    }

    private void tend(RunId run) {
        running.put(run, new FromMom.Going(run, Pace.RUNNING, false));
        tendInTurn(run);
        progress.follow(run);
    }

    /** What clears up after a forgotten run, such as the epilogue, would otherwise clear away the files of the next. */
    private void tendInTurn(RunId run) {
        if (abandoned.stream().anyMatch(other -> other.job() == run.job() && other.attempt() < run.attempt())) {
            timers.after(TEND_AGAIN, () -> tendInTurn(run));
        } else {
            shepherds.tend(run);
        }
    }

    private void endUnstarted(RunId run, Cause cause, int exitStatus, @Nullable String detail) {
        end(new Ended(run, cause, exitStatus, Usage.NONE, timers.epochSeconds(), detail));
    }

    private void end(Ended end) {
        running.remove(end.run());
        progress.drop(end.run());
        ended.put(end.run(), end);
        server.accept(end);
        logEnd(end);
    }

    private static void logEnd(Ended end) {
        LOG.info("Ended {}: {}", end.run(), Json.text(end));
    }
}
