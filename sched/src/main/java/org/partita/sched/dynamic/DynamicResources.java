package org.partita.sched.dynamic;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.Supplier;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.rule.StartGate;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.sched.view.JobClassQueue;
import org.partita.sched.view.SchedulerView;

/** Keeps the readings of server_dyn_res as fresh as the waiting jobs need them. It belongs to the planning thread. */
public final class DynamicResources {
    private final ResourceProgramRunner programs;
    private final Supplier<Duration> clock;
    private final Runnable onReading;
    private final Map<DynamicResourcePoller.Spec, DynamicResourcePoller> pollers = new LinkedHashMap<>();
    private final Set<DynamicResourcePoller> neededByJobs = new HashSet<>();

    /** The start time of each job whose usage a program may not have counted yet. */
    private final Map<Long, Duration> recentStarts = new HashMap<>();

    /** Takes a monotonic clock, and a callback to run whenever a reading arrives. */
    public DynamicResources(ResourceProgramRunner programs, Supplier<Duration> clock, Runnable onReading) {
        this.programs = programs;
        this.clock = clock;
        this.onReading = onReading;
    }

    /** Starts the programs that are due before a pass. Returns until when that pass should wait for them, if at all. */
    public Optional<Duration> startDueReadings(SchedulerView view, long epochSecond) {
        Settings settings = view.sched().orElseThrow().settings();
        syncWithSettings(settings, view.state().catalog());
        neededByJobs.clear();
        List<JobClassQueue> classQueues =
                pollers.isEmpty() ? List.of() : view.passContext(epochSecond).classQueues();
        for (DynamicResourcePoller poller : pollers.values()) {
            OptionalLong newest = classQueues.stream()
                    .filter(classQueue -> DynamicResourceGate.requestedToStart(
                                    view.state(),
                                    classQueue.first(),
                                    poller.spec().def())
                            .isPresent())
                    .mapToLong(classQueue -> classQueue.last().id())
                    .max();
            newest.ifPresent(job -> neededByJobs.add(poller));
            if (poller.isDue(newest, Duration.ofSeconds(settings.get(Sched.ITERATION)), clock.get())) {
                poller.startReading(programs, clock, newest.orElse(0), onReading);
            }
        }
        return neededByJobs.stream()
                .flatMap(poller -> poller.waitDeadline().stream())
                .filter(until -> until.compareTo(clock.get()) > 0)
                .max(Comparator.naturalOrder());
    }

    /** The gates for one pass or forecast. */
    public List<StartGate> gates(ClusterState state) {
        return pollers.values().stream()
                .<StartGate>map(poller -> new DynamicResourceGate(
                        state, poller.spec().def(), poller.reading(), uncountedJobs(state, poller)))
                .toList();
    }

    /** Records the starts that a pass has proposed, and marks the current readings as used. */
    public void recordPass(ClusterState state, List<FromSched.Start> proposed) {
        pollers.values().forEach(DynamicResourcePoller::markUsed);
        recentStarts
                .entrySet()
                .removeIf(start ->
                        state.job(start.getKey()).flatMap(Job::activeRun).isEmpty()
                                || pollers.values().stream()
                                        .noneMatch(poller -> mayHaveMissed(poller, start.getValue())));
        if (!pollers.isEmpty()) {
            proposed.stream()
                    .filter(start -> state.jobOrSubjob(start.job())
                            .filter(Job::isPending)
                            .isPresent())
                    .filter(start ->
                            requestsAny(state, state.jobOrSubjob(start.job()).orElseThrow()))
                    .forEach(start -> recentStarts.put(start.job(), clock.get()));
        }
    }

    /** Returns when the first reading that a job waits on expires, which calls for a new pass. */
    public Optional<Duration> nextExpiry() {
        return neededByJobs.stream().flatMap(poller -> poller.expiry().stream()).min(Comparator.naturalOrder());
    }

    private void syncWithSettings(Settings settings, ResourceCatalog catalog) {
        List<DynamicResourcePoller.Spec> specs =
                settings.find(PolicyAttributes.SERVER_DYN_RES).orElse(List.of()).stream()
                        .flatMap(source -> catalog.find(source.resource()).stream()
                                .map(def -> new DynamicResourcePoller.Spec(
                                        source,
                                        def,
                                        settings.get(PolicyAttributes.SERVER_DYN_RES_ALARM),
                                        Duration.ofSeconds(settings.get(PolicyAttributes.SERVER_DYN_RES_INTERVAL)))))
                        .toList();
        pollers.values().stream()
                .filter(poller -> !specs.contains(poller.spec()))
                .forEach(DynamicResourcePoller::close);
        pollers.keySet().retainAll(specs);
        specs.forEach(spec -> pollers.computeIfAbsent(spec, DynamicResourcePoller::new));
    }

    private boolean requestsAny(ClusterState state, Job job) {
        return pollers.keySet().stream()
                .anyMatch(spec ->
                        DynamicResourceGate.requested(state, job, spec.def()).isPresent());
    }

    private List<Job> uncountedJobs(ClusterState state, DynamicResourcePoller poller) {
        return recentStarts.entrySet().stream()
                .filter(start -> mayHaveMissed(poller, start.getValue()))
                .flatMap(start -> state.job(start.getKey()).stream())
                .filter(job -> job.activeRun().isPresent())
                .toList();
    }

    /**
     * Returns whether the reading may not include a job's usage. A job is given one polling interval to acquire what it
     * requested.
     */
    private static boolean mayHaveMissed(DynamicResourcePoller poller, Duration start) {
        return poller.reading()
                .map(reading -> start.plus(poller.spec().interval()).compareTo(reading.began()) > 0)
                .orElse(true);
    }
}
