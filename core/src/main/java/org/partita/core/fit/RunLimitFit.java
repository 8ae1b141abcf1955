package org.partita.core.fit;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import org.partita.core.job.JobState;
import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.ClusterState;

/** Whether run limits have room for a reservation, which counts as one running job during each occurrence. */
public final class RunLimitFit {
    /**
     * What else counts against one limit.
     *
     * @param jobs for each time at which started jobs end, what they and all later ones take
     */
    private record Rivals(Quota quota, long wanted, NavigableMap<Long, Long> jobs, Map<Timetable, Long> reservations) {}

    private final List<Rivals> limits;

    public RunLimitFit(ClusterState state, Reservation wanted, long now) {
        limits = wanted.countedAs().stream()
                .flatMap(job -> state.quotas().of(Family.RUN, job).stream()
                        .filter(quota -> quota.takenBy(job) > 0)
                        .map(quota -> new Rivals(
                                quota,
                                quota.takenBy(job),
                                ofJobs(state, quota, now),
                                ofReservations(state, quota, wanted))))
                .toList();
    }

    /** The first limit that has too little room at some moment of a stretch of time. */
    public Optional<Reason> during(long from, long until) {
        for (Rivals rivals : limits) {
            long peak = peak(rivals, from, until);
            if (rivals.wanted() > rivals.quota().mostAmount() - peak) {
                return Optional.of(
                        new Reason.Unwilling("it would break " + rivals.quota().describe(peak) + " then"));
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

    private static NavigableMap<Long, Long> ofJobs(ClusterState state, Quota quota, long now) {
        NavigableMap<Long, Long> byEnd = new TreeMap<>();
        state.activeJobs().stream()
                .filter(job -> job.state() instanceof JobState.Running
                        && state.quotas().of(Family.RUN, job).contains(quota))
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

    private static Map<Timetable, Long> ofReservations(ClusterState state, Quota quota, Reservation except) {
        Map<Timetable, Long> taken = new HashMap<>();
        for (Reservation other : state.reservations().all()) {
            other.countedAs()
                    .filter(job -> other.holdsNodes()
                            && other.number() != except.number()
                            && state.quotas().covers(quota, job))
                    .ifPresent(job -> taken.merge(other.timetable(), quota.takenBy(job), Long::sum));
        }
        return taken;
    }
}
