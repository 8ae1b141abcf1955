package org.partita.mom.run;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.Ended;
import org.partita.core.wire.FromMom.UsageSample;
import org.partita.core.wire.LaunchSpec;
import org.partita.core.wire.RunMode;
import org.partita.core.wire.RunNotice;

/** An in-memory spool that records the mom's calls to its shepherds. */
final class InMemoryShepherds implements Shepherds {
    final List<String> calls = new ArrayList<>();
    final Map<RunId, Ended> results = new HashMap<>();
    final Map<RunId, UsageSample> samples = new HashMap<>();
    boolean isDiskFull;

    private final Set<RunId> recordedRuns = new LinkedHashSet<>();
    private final Set<RunId> abandoned = new HashSet<>();

    @Override
    public List<RunId> recordedRuns() {
        return List.copyOf(recordedRuns);
    }

    @Override
    public void record(LaunchSpec launchSpec) {
        if (isDiskFull) {
            throw new CannotStartException("full");
        }
        recordedRuns.add(launchSpec.run());
        calls.add("record " + launchSpec.run().job());
    }

    @Override
    public void supervise(RunId run) {
        calls.add("tend " + run.job());
    }

    @Override
    public void stop(RunId run, boolean requeue) {
        calls.add("stop " + run.job());
    }

    @Override
    public void setRunMode(RunId run, RunMode runMode) {
        boolean paused = runMode != RunMode.RUNNING;
        calls.add((paused ? "pause " : "resume ") + run.job());
    }

    @Override
    public void passNotice(RunId run, RunNotice notice) {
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
    public Optional<UsageSample> sample(RunId run) {
        return Optional.ofNullable(samples.get(run));
    }

    @Override
    public Optional<Ended> result(RunId run) {
        return Optional.ofNullable(results.get(run));
    }

    @Override
    public void remove(RunId run) {
        recordedRuns.remove(run);
        calls.add("remove " + run.job());
    }
}
