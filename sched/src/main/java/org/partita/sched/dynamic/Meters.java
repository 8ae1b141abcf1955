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
import org.partita.core.resource.Catalog;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.sched.plan.Gate;
import org.partita.sched.view.Line;
import org.partita.sched.view.View;

/** Keeps the readings of server_dyn_res as fresh as the waiting jobs need them. It belongs to the planning thread. */
public final class Meters {
    private final Programs programs;
    private final Supplier<Duration> clock;
    private final Runnable arrived;
    private final Map<Meter.Spec, Meter> meters = new LinkedHashMap<>();
    private final Set<Meter> wanted = new HashSet<>();

    /** When each job was started that a program may not have counted yet. */
    private final Map<Long, Duration> starts = new HashMap<>();

    /** Takes the elapsed time, and what to call when a reading arrives. */
    public Meters(Programs programs, Supplier<Duration> clock, Runnable arrived) {
        this.programs = programs;
        this.clock = clock;
        this.arrived = arrived;
    }

    /** Starts the programs that are due before a pass. Returns until when that pass should wait for them, if at all. */
    public Optional<Duration> prepare(View view, long epochSecond) {
        Settings settings = view.sched().orElseThrow().settings();
        follow(settings, view.state().catalog());
        wanted.clear();
        List<Line> lines =
                meters.isEmpty() ? List.of() : view.board(epochSecond).lines();
        for (Meter meter : meters.values()) {
            OptionalLong newest = lines.stream()
                    .filter(line ->
                            Supply.asked(view.state(), line, meter.spec().def()).isPresent())
                    .mapToLong(line -> line.last().id())
                    .max();
            newest.ifPresent(job -> wanted.add(meter));
            if (meter.isDue(newest, Duration.ofSeconds(settings.get(Sched.ITERATION)), clock.get())) {
                meter.read(programs, clock, newest.orElse(0), arrived);
            }
        }
        return wanted.stream()
                .flatMap(meter -> meter.worthWaitingUntil().stream())
                .filter(until -> until.compareTo(clock.get()) > 0)
                .max(Comparator.naturalOrder());
    }

    /** The gates for one pass or forecast. */
    public List<Gate> gates(ClusterState state) {
        return meters.values().stream()
                .<Gate>map(meter -> new Supply(state, meter.spec().def(), meter.reading(), uncounted(state, meter)))
                .toList();
    }

    /** Hears what a pass has proposed. */
    public void passed(ClusterState state, List<FromSched.Start> proposed) {
        meters.values().forEach(Meter::used);
        starts.entrySet()
                .removeIf(start ->
                        state.job(start.getKey()).flatMap(Job::activeRun).isEmpty()
                                || meters.values().stream().noneMatch(meter -> mayHaveMissed(meter, start.getValue())));
        if (!meters.isEmpty()) {
            proposed.stream()
                    .filter(start -> state.jobOrSubjob(start.job())
                            .filter(Job::isPending)
                            .isPresent())
                    .filter(start ->
                            takesAny(state, state.jobOrSubjob(start.job()).orElseThrow()))
                    .forEach(start -> starts.put(start.job(), clock.get()));
        }
    }

    /** When a pass is due for the sake of a new reading. */
    public Optional<Duration> nextExpiry() {
        return wanted.stream().flatMap(meter -> meter.expiry().stream()).min(Comparator.naturalOrder());
    }

    private void follow(Settings settings, Catalog catalog) {
        List<Meter.Spec> specs = settings.find(PolicyAttributes.SERVER_DYN_RES).orElse(List.of()).stream()
                .flatMap(source -> catalog.find(source.resource()).stream()
                        .map(def -> new Meter.Spec(
                                source,
                                def,
                                settings.get(PolicyAttributes.SERVER_DYN_RES_ALARM),
                                Duration.ofSeconds(settings.get(PolicyAttributes.SERVER_DYN_RES_INTERVAL)))))
                .toList();
        meters.values().stream().filter(meter -> !specs.contains(meter.spec())).forEach(Meter::close);
        meters.keySet().retainAll(specs);
        specs.forEach(spec -> meters.computeIfAbsent(spec, Meter::new));
    }

    private boolean takesAny(ClusterState state, Job job) {
        return meters.keySet().stream()
                .anyMatch(spec -> Supply.asked(state, job, spec.def()).isPresent());
    }

    private List<Job> uncounted(ClusterState state, Meter meter) {
        return starts.entrySet().stream()
                .filter(start -> mayHaveMissed(meter, start.getValue()))
                .flatMap(start -> state.job(start.getKey()).stream())
                .filter(job -> job.activeRun().isPresent())
                .toList();
    }

    /** A job has one interval to take what it asked for. */
    private static boolean mayHaveMissed(Meter meter, Duration start) {
        return meter.reading()
                .map(reading -> start.plus(meter.spec().interval()).compareTo(reading.began()) > 0)
                .orElse(true);
    }
}
