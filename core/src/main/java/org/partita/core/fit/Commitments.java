package org.partita.core.fit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Server;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.state.Reservations;
import org.partita.core.value.Resources;

/**
 * What running jobs and reservations hold during a stretch of time. A job counts until its walltime ends it. What it
 * takes from a reservation is counted there, and not again.
 *
 * @param except passes the numbers of the jobs and reservations that do not count, such as the one that asks
 * @param resumption if given, suspended jobs count as if they went on at that time
 */
record Commitments(
        ClusterState state,
        long from,
        long until,
        LongPredicate except,
        @Nullable Long resumption) {
    private record Hold(long from, long until, Resources taken) {}

    Commitments(ClusterState state, long from, long until, LongPredicate except) {
        this(state, from, until, except, null);
    }

    /**
     * Whether some chunks, all on one node, fit throughout.
     *
     * @param sharing false for chunks of a reservation's job, for which the reservation has settled whom it shares with
     */
    boolean leaveRoom(Node node, List<Placement.Part> own, boolean sharing) {
        Placement.Part like = own.get(0);
        List<Hold> holds = new ArrayList<>();
        for (long id : state.hostLoad(node.host()).jobs()) {
            Job job = state.job(id).orElseThrow();
            for (Placement.Part part :
                    overlaps(job) ? job.activeRun().orElseThrow().placement().parts() : List.<Placement.Part>of()) {
                Optional<Resources> share = state.reservations().share(job.queue(), part.node());
                // Guests make way for a node's owners.
                if (part.host().equals(node.host()) && (part.lender() == null || like.lender() != null)) {
                    if (sharing && share.isEmpty() && endOf(job) > from && clash(like, part)) {
                        return false;
                    }
                    if (part.node().equals(node.name())) {
                        add(job, part.taken().except(share.orElse(Resources.NONE)), holds);
                    }
                }
            }
        }
        for (Reservations.OnHost held : state.reservations().on(node.host())) {
            for (Occurrence occurrence : occurrencesOf(held.reservation())) {
                for (Placement.Part part : held.partsOf(occurrence)) {
                    if (sharing && clash(like, part)) {
                        return false;
                    }
                    if (part.node().equals(node.name())) {
                        holds.add(new Hold(occurrence.start(), occurrence.end(), part.taken()));
                    }
                }
            }
        }
        return fit(node.available(), Placement.takenBy(own), holds);
    }

    /** Whether the server's resources_available has this much to spare throughout. */
    boolean leaveOnServer(Resources pooled) {
        Resources limits = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        Resources wanted = pooled.only(limits::has);
        if (wanted.isEmpty()) {
            return true;
        }
        List<Hold> holds = ofReservations(reservation -> true);
        List<Hold> ifNoJobEnded = new ArrayList<>(holds);
        ifNoJobEnded.add(new Hold(from, until, state.serverTally().assigned()));
        if ((resumption == null || state.serverTally().inState('S') == 0) && fit(limits, wanted, ifNoJobEnded)) {
            return true;
        }
        state.activeJobs().stream()
                .filter(this::overlaps)
                .forEach(job -> add(
                        job,
                        PoolFit.fromServer(
                                state,
                                job.queue(),
                                job.activeRun().orElseThrow().pooled()),
                        holds));
        return fit(limits, wanted, holds);
    }

    /** Whether some reservations leave this much of a limit throughout. */
    boolean leaveOf(Resources limits, Resources pooled, Predicate<Reservation> counted) {
        Resources wanted = pooled.only(limits::has);
        return wanted.isEmpty() || fit(limits, wanted, ofReservations(counted));
    }

    private List<Hold> ofReservations(Predicate<Reservation> counted) {
        List<Hold> holds = new ArrayList<>();
        state.reservations().all().stream()
                .filter(Reservation::holdsNodes)
                .filter(counted)
                .forEach(reservation -> occurrencesOf(reservation)
                        .forEach(each -> holds.add(new Hold(
                                each.start(), each.end(), PoolFit.pooled(state.catalog(), reservation, each)))));
        return holds;
    }

    private List<Occurrence> occurrencesOf(Reservation reservation) {
        return except.test(reservation.number())
                ? List.of()
                : reservation.timetable().between(from, until);
    }

    private boolean overlaps(Job job) {
        return !except.test(job.id()) && (job.isSuspended() || endOf(job) > from);
    }

    /** Until when it needs all of its resources. */
    private long endOf(Job job) {
        if (job.state() instanceof JobState.Exiting || (job.isSuspended() && resumption == null)) {
            return Long.MIN_VALUE;
        }
        return Math.min(
                state.reservations().endFor(job.queue()), RunClaim.end(job, resumption == null ? from : resumption));
    }

    /** Nobody knows when a suspended job will give back what it has kept. */
    private void add(Job job, Resources taken, List<Hold> holds) {
        Resources kept = job.isSuspended() ? job.activeRun().orElseThrow().held(taken) : Resources.NONE;
        if (!kept.isEmpty()) {
            holds.add(new Hold(from, Long.MAX_VALUE, kept));
        }
        if (endOf(job) > from) {
            holds.add(new Hold(from, endOf(job), taken.except(kept)));
        }
    }

    /** For two chunks on one host. */
    private static boolean clash(Placement.Part a, Placement.Part b) {
        return Stream.of(a, b)
                .anyMatch(part -> part.exclusion() == Placement.Exclusion.HOST
                        || (part.exclusion() == Placement.Exclusion.NODE
                                && a.node().equals(b.node())));
    }

    private boolean fit(Resources offered, Resources wanted, List<Hold> holds) {
        for (String name : wanted.values().keySet()) {
            NavigableMap<Long, Long> steps = new TreeMap<>(Map.of(from, 0L));
            for (Hold hold : holds) {
                steps.merge(Math.max(from, hold.from()), hold.taken().amount(name), Long::sum);
                steps.merge(hold.until(), -hold.taken().amount(name), Long::sum);
            }
            long free = offered.amount(name);
            for (long step : steps.headMap(until, false).values()) {
                free -= step;
                if (wanted.amount(name) > Math.max(0, free)) {
                    return false;
                }
            }
        }
        return true;
    }
}
