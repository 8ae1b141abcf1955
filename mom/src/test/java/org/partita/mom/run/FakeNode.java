package org.partita.mom.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.Sample;
import org.partita.core.wire.Launch;
import org.partita.core.wire.Notice;
import org.partita.core.wire.Pace;

/** A spool in memory and a clock that a test moves. It notes what the mom asks of its shepherds. */
final class FakeNode implements Shepherds, Timers {
    private record Due(long millis, Runnable task) {}

    final List<String> calls = new ArrayList<>();
    final Map<RunId, Ended> results = new HashMap<>();
    final Map<RunId, Sample> samples = new HashMap<>();
    boolean isFull;

    private final Set<RunId> recorded = new LinkedHashSet<>();
    private final Set<RunId> abandoned = new HashSet<>();
    private final PriorityQueue<Due> timers = new PriorityQueue<>(Comparator.comparingLong(Due::millis));
    private long millis;

    void pass(Duration time) {
        long end = millis + time.toMillis();
        while (!timers.isEmpty() && timers.peek().millis() <= end) {
            Due due = timers.remove();
            millis = due.millis();
            due.task().run();
        }
        millis = end;
    }

    void killMom() {
        timers.clear();
        calls.clear();
    }

    @Override
    public long epochSeconds() {
        return millis / 1000;
    }

    @Override
    public void after(Duration delay, Runnable task) {
        timers.add(new Due(millis + delay.toMillis(), task));
    }

    @Override
    public List<RunId> recorded() {
        return List.copyOf(recorded);
    }

    @Override
    public void record(Launch launch) {
        if (isFull) {
            throw new CannotStart("full");
        }
        recorded.add(launch.run());
        calls.add("record " + launch.run().job());
    }

    @Override
    public void tend(RunId run) {
        calls.add("tend " + run.job());
    }

    @Override
    public void stop(RunId run, boolean requeue) {
        calls.add("stop " + run.job());
    }

    @Override
    public void pause(RunId run, Pace pace) {
        boolean paused = pace != Pace.RUNNING;
        calls.add((paused ? "pause " : "resume ") + run.job());
    }

    @Override
    public void pass(RunId run, Notice notice) {
        calls.add("pass " + run.job() + " " + notice);
    }

    @Override
    public void abandon(RunId run) {
        abandoned.add(run);
        calls.add("abandon " + run.job());
    }

    @Override
    public boolean isAbandoned(RunId run) {
        return abandoned.contains(run);
    }

    @Override
    public Optional<Sample> sample(RunId run) {
        return Optional.ofNullable(samples.get(run));
    }

    @Override
    public Optional<Ended> result(RunId run) {
        return Optional.ofNullable(results.get(run));
    }

    @Override
    public void remove(RunId run) {
        recorded.remove(run);
        calls.add("remove " + run.job());
    }
}
