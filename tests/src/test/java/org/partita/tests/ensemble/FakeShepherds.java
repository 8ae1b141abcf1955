package org.partita.tests.ensemble;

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
import org.partita.core.job.RunId;
import org.partita.core.job.Usage;
import org.partita.core.request.Request;
import org.partita.core.wire.FromMom;
import org.partita.core.wire.FromMom.Cause;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Notice;
import org.partita.core.wire.Pace;
import org.partita.mom.run.CannotStart;
import org.partita.mom.run.Shepherds;

/**
 * A spool in memory. A script is the seconds that it takes, and then its exit status if that is not 0. A stopped job takes
 * all of its kill delay to go.
 */
final class FakeShepherds implements Shepherds {
    /** What is seen to happen on a node. */
    interface Witness {
        default void began(Launch launch) {}

        default void exited(RunId run, int status) {}

        default void killed(RunId run) {}
    }

    Witness witness = new Witness() {};
    boolean isFull;

    /**
     * How a full spool is reported. The real one says NODE_FAULT, which takes the node offline until a test sets its
     * state to free.
     */
    Cause causeWhenFull = Cause.DECLINED;

    /** The runs that cannot be set up here, for a cause that may be theirs or the node's. */
    Predicate<Launch> failsToStart = launch -> false;

    Cause causeOfFailedStart = Cause.NOT_STARTED;

    private final LongSupplier elapsed;
    private final LongSupplier clock;
    private final Map<RunId, Kept> runs = new LinkedHashMap<>();
    private final Deque<RunId> departures = new ArrayDeque<>();

    private static final class Kept {
        final Launch launch;
        boolean begun;
        boolean paused;
        boolean stopped;
        boolean abandoned;
        int shepherds;
        long endsAt;
        Cause cause;
        int status;
        Ended result;

        Kept(Launch launch) {
            this.launch = launch;
        }

        boolean isGoing() {
            return begun && result == null;
        }
    }

    FakeShepherds(LongSupplier elapsed, LongSupplier clock) {
        this.elapsed = elapsed;
        this.clock = clock;
    }

    /** Call it once a second. */
    void tick() {
        for (Kept run : runs.values()) {
            if (run.isGoing() && run.paused) {
                run.endsAt++;
            } else if (run.isGoing() && run.endsAt <= elapsed.getAsLong()) {
                end(run, run.cause, run.status);
            }
        }
    }

    /** The next shepherd that the mom has yet to hear has left. */
    Optional<RunId> nextDeparture() {
        return Optional.ofNullable(departures.poll());
    }

    Set<RunId> going() {
        return runs.keySet().stream().filter(id -> runs.get(id).isGoing()).collect(Collectors.toSet());
    }

    /** The scripts that can act now. */
    List<Launch> scripts() {
        return runs.values().stream()
                .filter(run -> run.isGoing() && !run.stopped && !run.launch.isSister())
                .map(run -> run.launch)
                .toList();
    }

    void exit(RunId run, int status) {
        end(runs.get(run), Cause.EXITED, status);
    }

    void momDied() {
        departures.clear();
        runs.values().forEach(run -> run.shepherds = 0);
    }

    /** The spool is not synced, so any record may be lost. */
    void reboot(Predicate<RunId> isLost) {
        runs.keySet().removeIf(isLost);
        runs.values().stream()
                .filter(run -> run.result == null)
                .forEach(run -> end(run, Cause.INTERRUPTED, ExitStatus.NODE_FAILED));
    }

    @Override
    public List<RunId> recorded() {
        return List.copyOf(runs.keySet());
    }

    @Override
    public void record(Launch launch) {
        if (isFull) {
            throw new CannotStart(causeWhenFull, "the spool is full");
        }
        runs.put(launch.run(), new Kept(launch));
    }

    @Override
    public void tend(RunId id) {
        Kept run = runs.get(id);
        if (run == null || run.result != null) {
            departures.add(id);
            return;
        }
        run.shepherds++;
        if (!run.begun && run.stopped) {
            end(run, Cause.STOPPED, ExitStatus.TERMINATED);
        } else if (!run.begun && failsToStart.test(run.launch)) {
            end(run, causeOfFailedStart, ExitStatus.NOT_STARTED);
        } else if (!run.begun) {
            begin(run);
        }
    }

    @Override
    public void stop(RunId id, boolean requeue) {
        stop(
                runs.get(id),
                runs.get(id).launch.isSister() ? 0 : runs.get(id).launch.killDelaySeconds());
    }

    @Override
    public void pause(RunId id, Pace pace) {
        Kept run = runs.get(id);
        run.paused = pace != Pace.RUNNING && !run.stopped;
    }

    @Override
    public void pass(RunId id, Notice notice) {
        // These scripts take no notice of signals, and keep their first limits.
    }

    @Override
    public void abandon(RunId id) {
        witness.killed(id);
        runs.get(id).abandoned = true;
        stop(runs.get(id), 0);
    }

    @Override
    public boolean isAbandoned(RunId id) {
        return runs.get(id).abandoned;
    }

    @Override
    public Optional<FromMom.Sample> sample(RunId id) {
        return runs.get(id).begun ? Optional.of(new FromMom.Sample(id, 1, "/", Usage.NONE)) : Optional.empty();
    }

    /** As with the real spool, a run whose record is gone was interrupted. */
    @Override
    public Optional<Ended> result(RunId id) {
        return runs.containsKey(id)
                ? Optional.ofNullable(runs.get(id).result)
                : Optional.of(ended(id, Cause.INTERRUPTED, ExitStatus.NODE_FAILED, null));
    }

    @Override
    public void remove(RunId id) {
        runs.remove(id);
    }

    private void begin(Kept run) {
        run.begun = true;
        if (run.launch.isSister()) {
            run.endsAt = elapsed.getAsLong() + Request.FIVE_YEARS;
            return;
        }
        String[] script = new String(run.launch.script().bytes(), StandardCharsets.UTF_8)
                .strip()
                .split(" ", -1);
        long seconds = Long.parseLong(script[0]);
        long walltime = run.launch.spec().request().longestSeconds();
        run.endsAt = elapsed.getAsLong() + Math.min(seconds, walltime);
        run.cause = seconds > walltime ? Cause.EXCEEDED : Cause.EXITED;
        run.status = seconds > walltime ? ExitStatus.TERMINATED : script.length > 1 ? Integer.parseInt(script[1]) : 0;
        witness.began(run.launch);
    }

    private void stop(Kept run, long delay) {
        run.stopped = true;
        run.paused = false;
        run.cause = Cause.STOPPED;
        run.status = ExitStatus.TERMINATED;
        run.endsAt = Math.min(run.endsAt, elapsed.getAsLong() + delay);
        if (run.isGoing() && delay == 0) {
            end(run, run.cause, run.status);
        }
    }

    private void end(Kept run, Cause cause, int status) {
        RunId id = run.launch.run();
        run.result = ended(id, cause, status, run.begun ? Boolean.TRUE : null);
        if (cause == Cause.EXITED) {
            witness.exited(id, status);
        }
        for (; run.shepherds > 0; run.shepherds--) {
            departures.add(id);
        }
    }

    private Ended ended(RunId id, Cause cause, int status, Boolean stagedOut) {
        return new Ended(id, cause, status, Usage.NONE, clock.getAsLong(), null, stagedOut);
    }
}
