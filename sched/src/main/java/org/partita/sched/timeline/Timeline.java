package org.partita.sched.timeline;

import static java.util.Objects.requireNonNull;

import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Server;
import org.partita.core.fit.PoolFit;
import org.partita.core.fit.Reason;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.job.Run;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.Quota;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Holds every span on every node, resource pool and run limit. Running jobs and reservations stay on it from pass to
 * pass. A pass adds its starts and top jobs, and removes them again when it ends. The timeline is rebuilt when the
 * configuration changes.
 */
public final class Timeline {
    /** The end time of a suspended job's span, which is later than that of any other span. */
    public static final long SUSPENDED_UNTIL = Long.MAX_VALUE / 2;

    private static final Comparator<TimelineSpan> BY_END = Comparator.<TimelineSpan>comparingLong(
                    span -> span.window().until())
            .thenComparingLong(TimelineSpan::job);

    private final ClusterState state;
    private final NodeIndex nodeIndex;
    private final Map<String, List<ResourcePool>> poolsByQueue = new HashMap<>();
    private final List<ResourcePool> serverPools;
    private final Map<Quota, TrackedRunLimit> runLimits = new HashMap<>();
    private final NavigableSet<TimelineSpan> spans = new TreeSet<>(BY_END);
    private final Map<Long, TimelineSpan> running = new HashMap<>();

    /** The spans that end at a soft_walltime, and so must be extended when it passes. */
    private final NavigableSet<TimelineSpan> softWalltimeSpans = new TreeSet<>(BY_END);

    private final Map<Long, GuestJob> guests = new HashMap<>();
    private final NavigableSet<Long> reservedStarts = new TreeSet<>();
    private final boolean usesSoftWalltimes;
    private long now;

    public Timeline(ClusterState state, TimelineOptions options, long now) {
        usesSoftWalltimes = !options.forReserving();
        this.state = state;
        this.now = now;
        nodeIndex = new NodeIndex(state, options);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        serverPools = ResourcePool.of(state.catalog(), Reason.Level.SERVER, ofServer).stream()
                .toList();
        state.queues().forEach(queue -> {
            Resources ofQueue = queue.settings().resources(Queue.RESOURCES_AVAILABLE);
            Optional<ResourcePool> own = ResourcePool.of(state.catalog(), Reason.Level.QUEUE, ofQueue);
            Optional<Resources> reserved = state.reservations()
                    .runningIn(queue.name())
                    .map(reservation -> PoolFit.pooled(state.catalog(), reservation));
            poolsByQueue.put(
                    queue.name(),
                    Stream.concat(
                                    own.stream(),
                                    serverPools.stream()
                                            .map(pool -> reserved.map(pool::excludingReserved)
                                                    .orElse(pool)))
                            .toList());
        });
        ReservationSpans reservationSpans = new ReservationSpans(
                state.catalog(),
                nodeIndex,
                reservation -> reservation.admittedBy() == null ? serverPools : poolsOf(reservation.admittedBy()),
                this::limitUsesOf,
                state.reservations().all().stream()
                        .filter(Reservation::hasReservedNodes)
                        .filter(options.reservations())
                        .toList());
        for (TimelineSpan span : reservationSpans.registerUpcoming()) {
            spans.add(span);
            reservedStarts.add(span.window().from());
        }
        reservationSpans.running().forEach(this::add);
        state.activeJobs().forEach(this::track);
        if (options.forReserving()) {
            state.activeJobs().stream()
                    .filter(job -> job.isSuspended() && !keepsAllResources(job))
                    .map(this::resumptionSpan)
                    .forEach(this::add);
        }
    }

    public NodeIndex nodeIndex() {
        return nodeIndex;
    }

    public List<ResourcePool> serverPools() {
        return serverPools;
    }

    /** Returns the start times of the future occurrences of reservations. */
    public NavigableSet<Long> reservedStarts() {
        return Collections.unmodifiableNavigableSet(reservedStarts);
    }

    /** The jobs that have borrowed any of its nodes. */
    public Collection<GuestJob> guests() {
        return Collections.unmodifiableCollection(guests.values());
    }

    /** The pools that a queue's jobs draw on: its own, then the server's. */
    public List<ResourcePool> poolsOf(String queue) {
        return poolsByQueue.getOrDefault(queue, serverPools);
    }

    /** What a job takes of each run limit, hard or soft, while it runs. */
    public List<TrackedRunLimit.LimitUse> limitUsesOf(Job job) {
        return Stream.of(LimitKind.RUN, LimitKind.RUN_SOFT)
                .flatMap(limitKind -> state.quotas().applyingTo(limitKind, job).stream())
                .distinct()
                .filter(quota -> quota.takenBy(job) > 0)
                .map(quota -> new TrackedRunLimit.LimitUse(
                        runLimits.computeIfAbsent(quota, TrackedRunLimit::new), quota.takenBy(job)))
                .toList();
    }

    public int cachedLimitCount() {
        return runLimits.size();
    }

    /** Returns all spans in order of their ends. */
    public Collection<TimelineSpan> spansByEnd() {
        return Collections.unmodifiableCollection(spans);
    }

    /** Lengthens the spans whose soft_walltime has passed. */
    public void advanceTo(long time) {
        now = time;
        while (nextSoftEnd() <= now) {
            long job = softWalltimeSpans.first().job();
            untrack(job);
            track(state.job(job).orElseThrow());
        }
    }

    /** Returns when the next soft_walltime passes, or Long.MAX_VALUE if there is none. */
    public long nextSoftEnd() {
        return softWalltimeSpans.isEmpty()
                ? Long.MAX_VALUE
                : softWalltimeSpans.first().window().until();
    }

    /** Adds a job's span if the job has started. */
    public void track(Job job) {
        job.activeRun().ifPresent(run -> {
            TimelineSpan span = spanOf(job);
            running.put(job.id(), span);
            add(span);
            if (job.state().letter() == 'R'
                    && job.request().resources().has(BuiltInResources.SOFT_WALLTIME)
                    && span.window().until() > now) {
                softWalltimeSpans.add(span);
            }
            trackAsGuest(job, run);
        });
    }

    public void untrack(long job) {
        TimelineSpan span = running.remove(job);
        if (span != null) {
            remove(span);
            softWalltimeSpans.remove(span);
        }
        GuestJob guest = guests.remove(job);
        if (guest != null) {
            remove(guest.span());
            guest.nodeSlots().forEach(nodeSlot -> nodeSlot.guests().remove(guest));
        }
    }

    /** Returns the current span of a started job. */
    public TimelineSpan trackedSpan(long job) {
        return requireNonNull(running.get(job));
    }

    public void add(TimelineSpan span) {
        spans.add(span);
        applyToProfiles(span, 1);
    }

    public void remove(TimelineSpan span) {
        spans.remove(span);
        applyToProfiles(span, -1);
    }

    /** Computes the span of a started job in the given state, which may be a hypothetical one. */
    public TimelineSpan spanOf(Job job) {
        Run run = job.activeRun().orElseThrow();
        ResourceClaims claims = new ResourceClaims();
        boolean whole = !run.isSuspended() || keepsAllResources(job);
        (whole ? run.placement().parts() : run.retainedParts())
                .forEach(part -> nodeIndex.claim(part, nodeIndex.slotKindOf(job.queue(), part), whole, claims));
        poolsOf(job.queue()).forEach(pool -> claims.addPool(pool, run.retained(run.pooled())));
        if (!run.isSuspended()) {
            limitUsesOf(job).forEach(claims::addLimitUse);
        }
        if (job.state() instanceof JobState.Exiting) {
            return new TimelineSpan(job.id(), TimeWindow.fromNowUntil(run.startedAt()), true, claims);
        }
        if (run.isSuspended()) {
            // Its end is unknown. This end time also keeps the span distinct from any span in which the job resumes.
            return new TimelineSpan(job.id(), TimeWindow.fromNowUntil(SUSPENDED_UNTIL), false, claims);
        }
        // The duration depends on the current time only if the job has a soft_walltime.
        long origin = run.startedAt() + run.pausedSeconds();
        long at = job.request().resources().has(BuiltInResources.SOFT_WALLTIME) ? Math.max(origin, now) : origin;
        PlannedDuration duration = usesSoftWalltimes && !claims.overlapsReservations()
                ? PlannedDuration.of(job, at)
                : PlannedDuration.of(job, at).withHardWalltime();
        long cutOff = state.reservations().endTimeOfQueue(job.queue());
        long end = at + duration.seconds();
        return new TimelineSpan(
                job.id(), TimeWindow.fromNowUntil(Math.min(end, cutOff)), duration.isKnown() || cutOff < end, claims);
    }

    /**
     * Returns whether a suspended job is beyond its scheduler's reach. The server resumes such a job as soon as it can,
     * so no other job may take its resources.
     */
    private boolean keepsAllResources(Job job) {
        return job.needsScheduling()
                && state.job(job.id()).filter(Job::isSuspended).isPresent()
                && RunClaim.isUnschedulable(state, job);
    }

    /** Returns the span that a suspended job would add if it resumed now. */
    private TimelineSpan resumptionSpan(Job job) {
        Run run = job.activeRun().orElseThrow();
        ResourceClaims claims = new ResourceClaims();
        run.placement()
                .parts()
                .forEach(part -> nodeIndex.claim(
                        part.withTaken(run.released(part.taken())),
                        nodeIndex.slotKindOf(job.queue(), part),
                        true,
                        claims));
        poolsOf(job.queue()).forEach(pool -> claims.addPool(pool, run.released(run.pooled())));
        long end = Math.min(RunClaim.endTime(job, now), state.reservations().endTimeOfQueue(job.queue()));
        return new TimelineSpan(
                job.id(),
                TimeWindow.fromNowUntil(end),
                PlannedDuration.of(job, now).withHardWalltime().isKnown(),
                claims);
    }

    private void trackAsGuest(Job job, Run run) {
        List<Placement.Part> borrowed = run.placement().borrowedParts();
        if (!borrowed.isEmpty()) {
            ResourceClaims claims = new ResourceClaims();
            borrowed.forEach(part -> nodeIndex.claim(part, SlotKind.OWN, true, claims));
            GuestJob guest = GuestJob.of(job, claims);
            guests.put(job.id(), guest);
            guest.nodeSlots().forEach(nodeSlot -> nodeSlot.guests().add(guest));
            add(guest.span());
        }
    }

    private void applyToProfiles(TimelineSpan span, int sign) {
        span.claims().byProfile().forEach((profile, amounts) -> profile.applySpan(span, amounts, sign));
        if (span.window().hasBegun()) {
            span.claims().nodeSlots().forEach(nodeIndex::reindex);
        }
    }
}
