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
import org.partita.core.limit.LimitEntity;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.resource.ResourceDef;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/**
 * Checks a reservation against the run limits and its queue's resources_available. It counts as one running job during
 * each occurrence.
 */
public final class ReservationLimitFit {
    /**
     * The other jobs and reservations that count against one limit.
     *
     * @param jobs for each time at which running jobs end, the amount that they and all the jobs that end later take
     */
    private record LimitUsage(
            Quota quota,
            String setting,
            long wanted,
            NavigableMap<Long, Long> jobs,
            Map<ReservationTimetable, Long> reservations) {}

    private final ClusterState state;
    private final Reservation wanted;
    private final long now;
    private final List<LimitUsage> limits = new ArrayList<>();

    public ReservationLimitFit(ClusterState state, Reservation wanted, long now) {
        this.state = state;
        this.wanted = wanted;
        this.now = now;
        wanted.asJobForLimits().ifPresent(job -> {
            // A soft limit applies too, since a job that exceeds it could be preempted and a reservation cannot.
            for (LimitKind limitKind : List.of(LimitKind.RUN, LimitKind.RUN_SOFT)) {
                for (Quota quota : state.quotas().applyingTo(limitKind, job)) {
                    addLimit(
                            quota,
                            quota.settingText(),
                            job,
                            other -> state.quotas().applyingTo(limitKind, other).contains(quota));
                }
            }
            Resources pool = state.queue(job.queue())
                    .map(queue -> queue.settings().resources(Queue.RESOURCES_AVAILABLE))
                    .orElse(Resources.NONE);
            state.catalog().filter(pool, ResourceDef::isPooled).values().forEach((name, most) -> {
                Quota quota = new Quota(LimitKind.RUN, job.queue(), LimitEntity.EVERYONE, name, most, false);
                addLimit(
                        quota,
                        "resources_available." + name + " = " + most.text() + " on queue " + job.queue(),
                        job,
                        other -> other.queue().equals(job.queue()));
            });
        });
    }

    private void addLimit(Quota quota, String setting, Job job, Predicate<Job> counted) {
        if (quota.takenBy(job) > 0) {
            limits.add(new LimitUsage(
                    quota,
                    setting,
                    quota.takenBy(job),
                    jobUsageByEndTime(quota, counted),
                    reservationUsage(quota, counted)));
        }
    }

    /** Returns a reason for the first limit that would be exceeded at some moment of the interval. */
    public Optional<Reason> checkDuring(long from, long until) {
        for (LimitUsage usage : limits) {
            long peak = peakUsage(usage, from, until);
            if (usage.wanted() > usage.quota().maxAmount() - peak) {
                return Optional.of(new Reason.SchedulerDeclined("it would break " + usage.setting() + ", of which "
                        + ((Quantity) usage.quota().most()).withAmount(peak).text() + " is taken then"));
            }
        }
        return Optional.empty();
    }

    private static long peakUsage(LimitUsage usage, long from, long until) {
        NavigableMap<Long, Long> steps = new TreeMap<>(Map.of(from, 0L));
        usage.reservations()
                .forEach((timetable, amount) -> timetable.between(from, until).forEach(occurrence -> {
                    steps.merge(Math.max(from, occurrence.start()), amount, Long::sum);
                    steps.merge(occurrence.end(), -amount, Long::sum);
                }));
        long peak = 0;
        long reserved = 0;
        for (Map.Entry<Long, Long> step : steps.headMap(until, false).entrySet()) {
            reserved += step.getValue();
            Map.Entry<Long, Long> running = usage.jobs().higherEntry(step.getKey());
            peak = Math.max(peak, reserved + (running == null ? 0 : running.getValue()));
        }
        return peak;
    }

    private NavigableMap<Long, Long> jobUsageByEndTime(Quota quota, Predicate<Job> counted) {
        NavigableMap<Long, Long> byEnd = new TreeMap<>();
        state.activeJobs().stream()
                .filter(job -> job.state() instanceof JobState.Running && counted.test(job))
                .forEach(job -> byEnd.merge(
                        Math.min(
                                RunClaim.endTime(job, now), state.reservations().endTimeOfQueue(job.queue())),
                        quota.takenBy(job),
                        Long::sum));
        long later = 0;
        for (Map.Entry<Long, Long> ending : byEnd.descendingMap().entrySet()) {
            later += ending.getValue();
            ending.setValue(later);
        }
        return byEnd;
    }

    private Map<ReservationTimetable, Long> reservationUsage(Quota quota, Predicate<Job> counted) {
        Map<ReservationTimetable, Long> taken = new HashMap<>();
        for (Reservation other : state.reservations().all()) {
            other.asJobForLimits()
                    .filter(job -> other.hasReservedNodes() && other.number() != wanted.number() && counted.test(job))
                    .ifPresent(job -> taken.merge(other.timetable(), quota.takenBy(job), Long::sum));
        }
        return taken;
    }
}
