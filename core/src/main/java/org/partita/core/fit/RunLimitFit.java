package org.partita.core.fit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.limit.Family;
import org.partita.core.limit.Holder;
import org.partita.core.limit.Quota;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** Whether run limits and its queue's resources_available have room for a reservation, which counts as one running job during each occurrence. */
public final class RunLimitFit {
    /**
     * What else counts against one limit.
     *
     * @param jobs for each time at which started jobs end, what they and all later ones take
     */
    private record Rivals(
            Quota quota,
            String setting,
            long wanted,
            NavigableMap<Long, Long> jobs,
            Map<Timetable, Long> reservations) {}

    private final ClusterState state;
    private final Reservation wanted;
    private final long now;
    private final List<Rivals> limits = new ArrayList<>();

    public RunLimitFit(ClusterState state, Reservation wanted, long now) {
        this.state = state;
        this.wanted = wanted;
        this.now = now;
        wanted.countedAs().ifPresent(job -> {
            // A soft limit binds too, since a job beyond it could be preempted and a reservation cannot.
            for (Family family : List.of(Family.RUN, Family.RUN_SOFT)) {
                for (Quota quota : state.quotas().of(family, job)) {
                    add(
                            quota,
                            quota.setting(),
                            job,
                            other -> state.quotas().of(family, other).contains(quota));
                }
            }
            Resources pool = state.queue(job.queue())
                    .map(queue -> queue.settings().resources(Queue.RESOURCES_AVAILABLE))
                    .orElse(Resources.NONE);
            state.catalog().filter(pool, ResourceDef::isPooled).values().forEach((name, most) -> {
                Quota quota = new Quota(Family.RUN, job.queue(), Holder.EVERYONE, name, most, false);
                add(
                        quota,
                        "resources_available." + name + " = " + most.text() + " on queue " + job.queue(),
                        job,
                        other -> other.queue().equals(job.queue()));
            });
        });
    }

    private void add(Quota quota, String setting, Job job, Predicate<Job> counted) {
        if (quota.takenBy(job) > 0) {
            limits.add(new Rivals(
                    quota, setting, quota.takenBy(job), ofJobs(quota, counted), ofReservations(quota, counted)));
        }
    }

    /** The first limit that has too little room at some moment of a stretch of time. */
    public Optional<Reason> during(long from, long until) {
        for (Rivals rivals : limits) {
            long peak = peak(rivals, from, until);
            if (rivals.wanted() > rivals.quota().mostAmount() - peak) {
                return Optional.of(new Reason.Unwilling("it would break " + rivals.setting() + ", of which "
                        + ((Quantity) rivals.quota().most()).withAmount(peak).text() + " is taken then"));
            }
        }
        return Optional.empty();
    }

    private static long peak(Rivals rivals, long from, long until) {
        NavigableMap<Long, Long> steps = new TreeMap<>(Map.of(from, 0L));
        rivals.reservations()
                .forEach((timetable, amount) -> timetable.between(from, until).forEach(occurrence -> {
                    steps.merge(Math.max(from, occurrence.start()), amount, Long::sum);
                    steps.merge(occurrence.end(), -amount, Long::sum);
                }));
        long peak = 0;
        long reserved = 0;
        for (Map.Entry<Long, Long> step : steps.headMap(until, false).entrySet()) {
            reserved += step.getValue();
            Map.Entry<Long, Long> running = rivals.jobs().higherEntry(step.getKey());
            peak = Math.max(peak, reserved + (running == null ? 0 : running.getValue()));
        }
        return peak;
    }

    private NavigableMap<Long, Long> ofJobs(Quota quota, Predicate<Job> counted) {
        NavigableMap<Long, Long> byEnd = new TreeMap<>();
        state.activeJobs().stream()
                .filter(job -> job.state() instanceof JobState.Running && counted.test(job))
                .forEach(job -> byEnd.merge(
                        Math.min(RunClaim.end(job, now), state.reservations().endFor(job.queue())),
                        quota.takenBy(job),
                        Long::sum));
        long later = 0;
        for (Map.Entry<Long, Long> ending : byEnd.descendingMap().entrySet()) {
            later += ending.getValue();
            ending.setValue(later);
        }
        return byEnd;
    }

    private Map<Timetable, Long> ofReservations(Quota quota, Predicate<Job> counted) {
        Map<Timetable, Long> taken = new HashMap<>();
        for (Reservation other : state.reservations().all()) {
            other.countedAs()
                    .filter(job -> other.holdsNodes() && other.number() != wanted.number() && counted.test(job))
                    .ifPresent(job -> taken.merge(other.timetable(), quota.takenBy(job), Long::sum));
        }
        return taken;
    }
}
