package org.partita.sched.simulate;

import java.time.ZoneId;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.DoubleConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.SchedulerSnapshot;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.PowerState;
import org.partita.core.cluster.Sched;
import org.partita.core.error.InputLimit;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.MutableClusterState;

/** Simulates one scheduler's current queue to its end, under the present policy and under a changed one. */
public final class WhatIfSimulation {
    private final SchedulerSnapshot snapshot;
    private final long assumedSeconds;
    private final SimulationScenario present;
    private final SimulationScenario changed;

    /** The assumed seconds are how much longer a job without a walltime is taken to run. */
    public WhatIfSimulation(SchedulerSnapshot snapshot, PolicyOverrides overrides, long assumedSeconds) {
        this.snapshot = snapshot;
        this.assumedSeconds = assumedSeconds;
        MutableClusterState state = new MutableClusterState();
        snapshot.changes().forEach(state::apply);
        // Powering on is not simulated, so every powered-off node counts as on from the start.
        state.nodes()
                .filter(node -> node.power().isAsleep())
                .toList()
                .forEach(node -> state.apply(new Change.PutObject(new Node(
                        node.name(),
                        node.settings(),
                        node.hardware(),
                        true,
                        false,
                        node.changedAt(),
                        PowerState.AWAKE))));
        InputLimit.TRACE_JOBS.check(
                state.jobs().stream().mapToLong(Job::instanceCount).sum());
        Sched sched = state.sched(snapshot.scheduler()).orElseThrow();
        state.apply(new Change.PutObject(sched.with(sched.settings().with(Sched.SCHEDULING, "True"))));
        present = new SimulationScenario(
                state.asChanges()
                        .filter(change -> !(change instanceof Change.OfJob))
                        .toList(),
                ZoneId.of(snapshot.zone()),
                snapshot.takenAt(),
                state.jobs().stream()
                        .flatMap(job -> job.array() == null
                                ? Stream.of(job)
                                : job.array().remaining().stream().mapToObj(job::subjob))
                        .map(job -> new SimulatedJob(job, runSecondsOf(job, snapshot.takenAt(), assumedSeconds)))
                        .toList());
        changed = present.withOverrides(snapshot.scheduler(), overrides);
    }

    public PolicyComparison compare(DoubleConsumer progress) {
        Map<Long, SimulatedJobResult> before = SchedulingSimulator.run(present, done -> progress.accept(done / 2));
        Map<Long, SimulatedJobResult> after = SchedulingSimulator.run(changed, done -> progress.accept((1 + done) / 2));
        ClusterState state = present.state();
        Sched sched = state.sched(snapshot.scheduler()).orElseThrow();
        List<SimulatedJob> own = present.tasks().stream()
                .filter(simulatedJob -> sched.serves(state.queueOf(simulatedJob.job())))
                .toList();
        Set<String> busy = own.stream()
                .flatMap(simulatedJob -> simulatedJob.job().activeRun().stream())
                .flatMap(run -> run.placement().nodes())
                .collect(Collectors.toSet());
        long cpus = state.nodes()
                .filter(node -> node.acceptsJobs() || busy.contains(node.name()))
                .mapToLong(node -> node.available().amount(BuiltInResources.NCPUS))
                .sum();
        return new PolicyComparison(
                snapshot.scheduler(),
                snapshot.takenAt(),
                (int) present.tasks().stream()
                        .filter(simulatedJob ->
                                maxWalltimeOf(simulatedJob.job()).isEmpty())
                        .count(),
                assumedSeconds,
                SimulationSummary.of(own, before, present.from(), cpus),
                SimulationSummary.of(own, after, present.from(), cpus),
                moves(own, state.server().name(), before, after));
    }

    private static List<PolicyComparison.Move> moves(
            List<SimulatedJob> tasks,
            String server,
            Map<Long, SimulatedJobResult> before,
            Map<Long, SimulatedJobResult> after) {
        return tasks.stream()
                .map(SimulatedJob::job)
                .map(job -> new PolicyComparison.Move(
                        JobIds.format(job.id(), server),
                        job.spec().owner().user(),
                        job.request().resources().amount(BuiltInResources.NCPUS),
                        startOf(before.get(job.id())),
                        startOf(after.get(job.id()))))
                .filter(move -> move.distance() > 0)
                .sorted(Comparator.comparingLong(PolicyComparison.Move::distance)
                        .reversed())
                .toList();
    }

    private static @Nullable Long startOf(@Nullable SimulatedJobResult result) {
        return result == null ? null : result.start();
    }

    private static long runSecondsOf(Job job, long now, long assumed) {
        long used = job.activeRun().map(run -> run.secondsRun(now)).orElse(0L);
        return maxWalltimeOf(job)
                .orElse(Math.max(
                        used + assumed,
                        job.request().seconds(BuiltInResources.MIN_WALLTIME).orElse(0)));
    }

    /** The longest that a job may run. */
    private static OptionalLong maxWalltimeOf(Job job) {
        return job.request()
                .seconds(
                        job.isPending() && job.request().isShrinkToFit()
                                ? BuiltInResources.MAX_WALLTIME
                                : BuiltInResources.WALLTIME);
    }
}
