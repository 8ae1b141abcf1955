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
import org.partita.core.limit.Family;
import org.partita.core.limit.Quota;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Every span on every node, pool and limit. Running jobs and reservations stay on it from pass to pass; a pass adds the jobs that it
 * starts and its top jobs, and takes them off again. It is made anew when the configuration changes.
 */
public final class Timeline {
    /** Where the span of a suspended job ends: after all others. */
    public static final long SUSPENDED_UNTIL = Long.MAX_VALUE / 2;

    private static final Comparator<Span> BY_END =
            Comparator.<Span>comparingLong(span -> span.window().until()).thenComparingLong(Span::job);

    private final ClusterState state;
    private final Fleet fleet;
    private final Map<String, List<Pool>> poolsByQueue = new HashMap<>();
    private final List<Pool> serverPools;
    private final Map<Quota, Allowance> allowances = new HashMap<>();
    private final NavigableSet<Span> spans = new TreeSet<>(BY_END);
    private final Map<Long, Span> running = new HashMap<>();

    /** The spans that end at a soft_walltime, and so grow when it passes. */
    private final NavigableSet<Span> soft = new TreeSet<>(BY_END);

    private final Map<Long, Guest> guests = new HashMap<>();
    private final NavigableSet<Long> reservedStarts = new TreeSet<>();
    private final boolean softWalltimes;
    private long now;

    public Timeline(ClusterState state, Outline outline, long now) {
        softWalltimes = !outline.forReserving();
        this.state = state;
        this.now = now;
        fleet = new Fleet(state, outline);
        Resources ofServer = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        serverPools =
                Pool.of(state.catalog(), Reason.Level.SERVER, ofServer).stream().toList();
        state.queues().forEach(queue -> {
            Resources ofQueue = queue.settings().resources(Queue.RESOURCES_AVAILABLE);
            Optional<Pool> own = Pool.of(state.catalog(), Reason.Level.QUEUE, ofQueue);
            Optional<Resources> reserved = state.reservations()
                    .runningIn(queue.name())
                    .map(reservation -> PoolFit.pooled(state.catalog(), reservation));
            poolsByQueue.put(
                    queue.name(),
                    Stream.concat(
                                    own.stream(),
                                    serverPools.stream()
                                            .map(pool ->
                                                    reserved.map(pool::beside).orElse(pool)))
                            .toList());
        });
        Occurrences occurrences = new Occurrences(
                state.catalog(),
                fleet,
                reservation -> reservation.admittedBy() == null ? serverPools : poolsOf(reservation.admittedBy()),
                this::drawsOf,
                state.reservations().all().stream()
                        .filter(Reservation::holdsNodes)
                        .filter(outline.reservations())
                        .toList());
        for (Span span : occurrences.fixThoseToCome()) {
            spans.add(span);
            reservedStarts.add(span.window().from());
        }
        occurrences.running().forEach(this::add);
        state.activeJobs().forEach(this::track);
        if (outline.forReserving()) {
            state.activeJobs().stream()
                    .filter(job -> job.isSuspended() && !isKeptWhole(job))
                    .map(this::restOf)
                    .forEach(this::add);
        }
    }

    public Fleet fleet() {
        return fleet;
    }

    public List<Pool> serverPools() {
        return serverPools;
    }

    /** When the occurrences of reservations that are to come start. */
    public NavigableSet<Long> reservedStarts() {
        return Collections.unmodifiableNavigableSet(reservedStarts);
    }

    /** The jobs that have borrowed any of its nodes. */
    public Collection<Guest> guests() {
        return Collections.unmodifiableCollection(guests.values());
    }

    /** The pools that a queue's jobs draw on: its own, then the server's. */
    public List<Pool> poolsOf(String queue) {
        return poolsByQueue.getOrDefault(queue, serverPools);
    }

    /** What a job takes of each run limit, hard or soft, while it runs. */
    public List<Allowance.Draw> drawsOf(Job job) {
        return Stream.of(Family.RUN, Family.RUN_SOFT)
                .flatMap(family -> state.quotas().of(family, job).stream())
                .distinct()
                .filter(quota -> quota.takenBy(job) > 0)
                .map(quota -> new Allowance.Draw(allowances.computeIfAbsent(quota, Allowance::new), quota.takenBy(job)))
                .toList();
    }

    public int allowancesKept() {
        return allowances.size();
    }

    /** All spans, the first to end first. */
    public Collection<Span> byEnd() {
        return Collections.unmodifiableCollection(spans);
    }

    /** Lengthens the spans whose soft_walltime has passed. */
    public void advanceTo(long time) {
        now = time;
        while (nextSoftEnd() <= now) {
            long job = soft.first().job();
            untrack(job);
            track(state.job(job).orElseThrow());
        }
    }

    /** Long.MAX_VALUE if there is none. */
    public long nextSoftEnd() {
        return soft.isEmpty() ? Long.MAX_VALUE : soft.first().window().until();
    }

    /** Adds a job's span if it is on nodes. */
    public void track(Job job) {
        job.activeRun().ifPresent(run -> {
            Span span = spanOf(job);
            running.put(job.id(), span);
            add(span);
            if (job.state().letter() == 'R'
                    && job.request().resources().has(BuiltIn.SOFT_WALLTIME)
                    && span.window().until() > now) {
                soft.add(span);
            }
            trackAsGuest(job, run);
        });
    }

    public void untrack(long job) {
        Span span = running.remove(job);
        if (span != null) {
            remove(span);
            soft.remove(span);
        }
        Guest guest = guests.remove(job);
        if (guest != null) {
            remove(guest.span());
            guest.berths().forEach(berth -> berth.guests().remove(guest));
        }
    }

    /** The span of a job that is on nodes. */
    public Span tracked(long job) {
        return requireNonNull(running.get(job));
    }

    public void add(Span span) {
        spans.add(span);
        count(span, 1);
    }

    public void remove(Span span) {
        spans.remove(span);
        count(span, -1);
    }

    /** The span that a job which is on nodes has, or would have, in some state. */
    public Span spanOf(Job job) {
        Run run = job.activeRun().orElseThrow();
        Claims claims = new Claims();
        boolean whole = !run.isSuspended() || isKeptWhole(job);
        (whole ? run.placement().parts() : run.heldParts())
                .forEach(part -> fleet.claim(part, fleet.tenureOf(job.queue(), part), whole, claims));
        poolsOf(job.queue()).forEach(pool -> claims.onPool(pool, run.held(run.pooled())));
        if (!run.isSuspended()) {
            drawsOf(job).forEach(claims::onAllowance);
        }
        if (job.state() instanceof JobState.Exiting) {
            return new Span(job.id(), Window.fromNowUntil(run.startedAt()), true, claims);
        }
        if (run.isSuspended()) {
            // Nobody knows when it will end. The end differs from that of any span in which it resumes.
            return new Span(job.id(), Window.fromNowUntil(SUSPENDED_UNTIL), false, claims);
        }
        // The length depends on the time only through a soft_walltime.
        long origin = run.startedAt() + run.pausedSeconds();
        long at = job.request().resources().has(BuiltIn.SOFT_WALLTIME) ? Math.max(origin, now) : origin;
        Length length = softWalltimes && !claims.meetReservations()
                ? Length.of(job, at)
                : Length.of(job, at).hard();
        long cutOff = state.reservations().endFor(job.queue());
        long end = at + length.seconds();
        return new Span(job.id(), Window.fromNowUntil(Math.min(end, cutOff)), length.known() || cutOff < end, claims);
    }

    /** The server resumes such a job as soon as it can, so no other may take its room. */
    private boolean isKeptWhole(Job job) {
        return job.awaitsRoom()
                && state.job(job.id()).filter(Job::isSuspended).isPresent()
                && RunClaim.isBeyondItsScheduler(state, job);
    }

    /** What a suspended job would take again if it went on now. */
    private Span restOf(Job job) {
        Run run = job.activeRun().orElseThrow();
        Claims claims = new Claims();
        run.placement()
                .parts()
                .forEach(part -> fleet.claim(
                        part.taking(run.released(part.taken())), fleet.tenureOf(job.queue(), part), true, claims));
        poolsOf(job.queue()).forEach(pool -> claims.onPool(pool, run.released(run.pooled())));
        long end = Math.min(RunClaim.end(job, now), state.reservations().endFor(job.queue()));
        return new Span(
                job.id(), Window.fromNowUntil(end), Length.of(job, now).hard().known(), claims);
    }

    private void trackAsGuest(Job job, Run run) {
        List<Placement.Part> borrowed = run.placement().borrowed();
        if (!borrowed.isEmpty()) {
            Claims claims = new Claims();
            borrowed.forEach(part -> fleet.claim(part, Tenure.OWN, true, claims));
            Guest guest = Guest.of(job, claims);
            guests.put(job.id(), guest);
            guest.berths().forEach(berth -> berth.guests().add(guest));
            add(guest.span());
        }
    }

    private void count(Span span, int sign) {
        span.claims().byTrack().forEach((track, amounts) -> track.count(span, amounts, sign));
        if (span.window().hasBegun()) {
            span.claims().berths().forEach(fleet::reindex);
        }
    }
}
