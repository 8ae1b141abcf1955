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
import org.partita.core.api.Snapshot;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Power;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Limit;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/** One scheduler's queue as it stands, played to its end under the present policy and under a changed one. */
public final class WhatIf {
    private final Snapshot snapshot;
    private final long assumedSeconds;
    private final Scenario present;
    private final Scenario changed;

    /** Takes how much longer a job without a walltime is taken to run. */
    public WhatIf(Snapshot snapshot, Amendment amendment, long assumedSeconds) {
        this.snapshot = snapshot;
        this.assumedSeconds = assumedSeconds;
        ClusterState state = new ClusterState();
        snapshot.changes().forEach(state::apply);
        // Waking is not played, so it takes no time.
        state.nodes()
                .filter(node -> node.power().sleeps())
                .toList()
                .forEach(node -> state.apply(new Change.Put(new Node(
                        node.name(), node.settings(), node.hardware(), true, false, node.changedAt(), Power.AWAKE))));
        Limit.TRACE_JOBS.check(state.jobs().stream().mapToLong(Job::copies).sum());
        Sched sched = state.sched(snapshot.scheduler()).orElseThrow();
        state.apply(new Change.Put(sched.with(sched.settings().with(Sched.SCHEDULING, "True"))));
        present = new Scenario(
                state.asChanges()
                        .filter(change -> !(change instanceof Change.OfJob))
                        .toList(),
                ZoneId.of(snapshot.zone()),
                snapshot.takenAt(),
                state.jobs().stream()
                        .flatMap(job -> job.array() == null
                                ? Stream.of(job)
                                : job.array().remaining().stream().mapToObj(job::subjob))
                        .map(job -> new Task(job, secondsOf(job, snapshot.takenAt(), assumedSeconds)))
                        .toList());
        changed = present.with(snapshot.scheduler(), amendment);
    }

    public Comparison compare(DoubleConsumer progress) {
        Map<Long, Fate> before = Simulation.run(present, done -> progress.accept(done / 2));
        Map<Long, Fate> after = Simulation.run(changed, done -> progress.accept((1 + done) / 2));
        ClusterState state = present.state();
        Sched sched = state.sched(snapshot.scheduler()).orElseThrow();
        List<Task> own = present.tasks().stream()
                .filter(task -> sched.serves(state.queueOf(task.job())))
                .toList();
        Set<String> busy = own.stream()
                .flatMap(task -> task.job().activeRun().stream())
                .flatMap(run -> run.placement().nodes())
                .collect(Collectors.toSet());
        long cpus = state.nodes()
                .filter(node -> node.takesJobs() || busy.contains(node.name()))
                .mapToLong(node -> node.available().amount(BuiltIn.NCPUS))
                .sum();
        return new Comparison(
                snapshot.scheduler(),
                snapshot.takenAt(),
                (int) present.tasks().stream()
                        .filter(task -> limitOf(task.job()).isEmpty())
                        .count(),
                assumedSeconds,
                Summary.of(own, before, present.from(), cpus),
                Summary.of(own, after, present.from(), cpus),
                moves(own, state.server().name(), before, after));
    }

    private static List<Comparison.Move> moves(
            List<Task> tasks, String server, Map<Long, Fate> before, Map<Long, Fate> after) {
        return tasks.stream()
                .map(Task::job)
                .map(job -> new Comparison.Move(
                        JobIds.format(job.id(), server),
                        job.spec().owner().user(),
                        job.request().resources().amount(BuiltIn.NCPUS),
                        startOf(before.get(job.id())),
                        startOf(after.get(job.id()))))
                .filter(move -> move.distance() > 0)
                .sorted(Comparator.comparingLong(Comparison.Move::distance).reversed())
                .toList();
    }

    private static @Nullable Long startOf(@Nullable Fate fate) {
        return fate == null ? null : fate.start();
    }

    private static long secondsOf(Job job, long now, long assumed) {
        long used = job.activeRun().map(run -> run.secondsRun(now)).orElse(0L);
        return limitOf(job)
                .orElse(Math.max(
                        used + assumed,
                        job.request().seconds(BuiltIn.MIN_WALLTIME).orElse(0)));
    }

    /** The longest that a job may run. */
    private static OptionalLong limitOf(Job job) {
        return job.request()
                .seconds(job.isPending() && job.request().shrinksToFit() ? BuiltIn.MAX_WALLTIME : BuiltIn.WALLTIME);
    }
}
