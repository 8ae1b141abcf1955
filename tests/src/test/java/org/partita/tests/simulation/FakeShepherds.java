package org.partita.tests.simulation;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.partita.core.job.ExitStatus;
import org.partita.core.job.ResourceUsage;
import org.partita.core.job.RunId;
import org.partita.core.request.ResourceRequest;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.RunNotice;
import org.partita.mom.run.CannotStartException;
import org.partita.mom.run.Shepherds;

/**
 * Fake shepherds with an in-memory spool. A job's script is its run time in seconds, optionally followed by a nonzero
 * exit status. A stopped job takes its whole kill delay to exit.
 */
public final class FakeShepherds implements Shepherds {
    /** Observes what really happens to runs on a node. */
    interface RunListener {
        default void began(LaunchSpec launchSpec) {}

        default void exited(RunId run, int status) {}

        default void killed(RunId run) {}
    }

    RunListener listener = new RunListener() {};
    public boolean isSpoolFull;

    /**
     * The cause that is reported for a full spool. The real spool reports NODE_FAULT, which takes the node offline
     * until a test sets its state to free.
     */
    public EndCause causeWhenFull = EndCause.DECLINED;

    /** Selects the runs that fail to start on this node. Such a failure may be the job's fault or the node's. */
    public Predicate<LaunchSpec> failsToStart = launchSpec -> false;

    public EndCause causeOfFailedStart = EndCause.NOT_STARTED;

    private final LongSupplier elapsed;
    private final LongSupplier clock;
    private final Map<RunId, SpooledRun> runs = new LinkedHashMap<>();
    private final Deque<RunId> exitedShepherds = new ArrayDeque<>();

    private static final class SpooledRun {
        final LaunchSpec launchSpec;
        boolean begun;
        boolean paused;
        boolean stopped;
        boolean abandoned;
        int shepherds;
        long endsAt;
        EndCause cause;
        int status;
        Ended result;

        SpooledRun(LaunchSpec launchSpec) {
            this.launchSpec = launchSpec;
        }

        boolean isActive() {
            return begun && result == null;
        }
    }

    FakeShepherds(LongSupplier elapsed, LongSupplier clock) {
        this.elapsed = elapsed;
        this.clock = clock;
    }

    /** Ends the runs that are due. Call it once a second. */
    void tick() {
        for (SpooledRun run : runs.values()) {
            if (run.isActive() && run.paused) {
                run.endsAt++;
            } else if (run.isActive() && run.endsAt <= elapsed.getAsLong()) {
                end(run, run.cause, run.status);
            }
        }
    }

    /** Returns the next run whose shepherd has exited without the mom being told yet. */
    Optional<RunId> nextExitedShepherd() {
        return Optional.ofNullable(exitedShepherds.poll());
    }

    Set<RunId> activeRuns() {
        return runs.keySet().stream().filter(id -> runs.get(id).isActive()).collect(Collectors.toSet());
    }

    /** Returns the runs whose scripts are executing on this node and have not been stopped. */
    List<LaunchSpec> runningScripts() {
        return runs.values().stream()
                .filter(run -> run.isActive() && !run.stopped && !run.launchSpec.isSister())
                .map(run -> run.launchSpec)
                .toList();
    }

    void exit(RunId run, int status) {
        end(runs.get(run), EndCause.EXITED, status);
    }

    void momDied() {
        exitedShepherds.clear();
        runs.values().forEach(run -> run.shepherds = 0);
    }

    /** Simulates a reboot. The spool is not synced to disk, so any run's record may be lost. */
    void reboot(Predicate<RunId> isLost) {
        runs.keySet().removeIf(isLost);
        runs.values().stream()
                .filter(run -> run.result == null)
                .forEach(run -> end(run, EndCause.INTERRUPTED, ExitStatus.NODE_FAILED));
    }

    @Override
    public List<RunId> recordedRuns() {
        return List.copyOf(runs.keySet());
    }

    @Override
    public void record(LaunchSpec launchSpec) {
        if (isSpoolFull) {
            throw new CannotStartException(causeWhenFull, "the spool is full");
        }
        runs.put(launchSpec.run(), new SpooledRun(launchSpec));
    }

    @Override
    public void supervise(RunId id) {
        SpooledRun run = runs.get(id);
        if (run == null || run.result != null) {
            exitedShepherds.add(id);
            return;
        }
        run.shepherds++;
        if (!run.begun && run.stopped) {
            end(run, EndCause.STOPPED, ExitStatus.TERMINATED);
        } else if (!run.begun && failsToStart.test(run.launchSpec)) {
            end(run, causeOfFailedStart, ExitStatus.NOT_STARTED);
        } else if (!run.begun) {
            begin(run);
        }
    }

    @Override
    public void stop(RunId id, boolean requeue) {
        stop(
                runs.get(id),
                runs.get(id).launchSpec.isSister() ? 0 : runs.get(id).launchSpec.killDelaySeconds());
    }

    @Override
    public void setRunMode(RunId id, RunMode runMode) {
        SpooledRun run = runs.get(id);
        run.paused = runMode != RunMode.RUNNING && !run.stopped;
    }

    @Override
    public void passNotice(RunId id, RunNotice notice) {
        // Fake scripts ignore signals, and keep their original limits.
    }

    @Override
    public void abandon(RunId id) {
        listener.killed(id);
        runs.get(id).abandoned = true;
        stop(runs.get(id), 0);
    }

    @Override
    public boolean isAbandoned(RunId id) {
        return runs.get(id).abandoned;
    }

    @Override
    public Optional<FromMom.UsageSample> sample(RunId id) {
        return runs.get(id).begun
                ? Optional.of(new FromMom.UsageSample(id, 1, "/", ResourceUsage.NONE))
                : Optional.empty();
    }

    /** As with the real spool, a run whose record is missing counts as interrupted. */
    @Override
    public Optional<Ended> result(RunId id) {
        return runs.containsKey(id)
                ? Optional.ofNullable(runs.get(id).result)
                : Optional.of(ended(id, EndCause.INTERRUPTED, ExitStatus.NODE_FAILED, null));
    }

    @Override
    public void remove(RunId id) {
        runs.remove(id);
    }

    private void begin(SpooledRun run) {
        run.begun = true;
        if (run.launchSpec.isSister()) {
            run.endsAt = elapsed.getAsLong() + ResourceRequest.FIVE_YEARS;
            return;
        }
        String[] script = new String(run.launchSpec.script().bytes(), StandardCharsets.UTF_8)
                .strip()
                .split(" ", -1);
        long seconds = Long.parseLong(script[0]);
        long walltime = run.launchSpec.spec().request().walltimeOrDefault();
        run.endsAt = elapsed.getAsLong() + Math.min(seconds, walltime);
        run.cause = seconds > walltime ? EndCause.EXCEEDED : EndCause.EXITED;
        run.status = seconds > walltime ? ExitStatus.TERMINATED : script.length > 1 ? Integer.parseInt(script[1]) : 0;
        listener.began(run.launchSpec);
    }

    private void stop(SpooledRun run, long delay) {
        run.stopped = true;
        run.paused = false;
        run.cause = EndCause.STOPPED;
        run.status = ExitStatus.TERMINATED;
        run.endsAt = Math.min(run.endsAt, elapsed.getAsLong() + delay);
        if (run.isActive() && delay == 0) {
            end(run, run.cause, run.status);
        }
    }

    private void end(SpooledRun run, EndCause cause, int status) {
        RunId id = run.launchSpec.run();
        run.result = ended(id, cause, status, run.begun ? Boolean.TRUE : null);
        if (cause == EndCause.EXITED) {
            listener.exited(id, status);
        }
        for (; run.shepherds > 0; run.shepherds--) {
            exitedShepherds.add(id);
        }
    }

    private Ended ended(RunId id, EndCause cause, int status, Boolean stagedOut) {
        return new Ended(id, cause, status, ResourceUsage.NONE, clock.getAsLong(), null, stagedOut);
    }
}
