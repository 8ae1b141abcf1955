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
import org.partita.core.state.ReservationIndex;
import org.partita.core.value.Resources;

/**
 * The resources that running jobs and reservations claim during a time interval. A job counts until its walltime ends.
 * What a job takes from its reservation is counted once, under the reservation.
 *
 * <p>To test whether something more fits, the starts and ends of all claims are swept in time order for each resource,
 * and the amount wanted must be free at every step.
 *
 * @param excluded matches the numbers of the jobs and reservations to leave out, such as the one being checked
 * @param resumeAt if given, suspended jobs count as if they resumed at that time
 */
public record CommittedResources(
        ClusterState state,
        long from,
        long until,
        LongPredicate excluded,
        @Nullable Long resumeAt) {
    private record Claim(long from, long until, Resources taken) {}

    public CommittedResources(ClusterState state, long from, long until, LongPredicate excluded) {
        this(state, from, until, excluded, null);
    }

    /**
     * Whether some chunks, all on one node, fit throughout the interval.
     *
     * @param checkExclusivity false for the chunks of a reservation's job, since the reservation has already settled
     *     whom it shares the node with
     */
    public boolean hasRoomOnNode(Node node, List<Placement.Part> own, boolean checkExclusivity) {
        Placement.Part firstPart = own.get(0);
        List<Claim> claims = new ArrayList<>();
        for (long id : state.hostLoad(node.host()).jobs()) {
            Job job = state.job(id).orElseThrow();
            for (Placement.Part part :
                    overlaps(job) ? job.activeRun().orElseThrow().placement().parts() : List.<Placement.Part>of()) {
                Optional<Resources> share = state.reservations().reservedOnNode(job.queue(), part.node());
                // Guest jobs do not count against the node's own partition, since they can be recalled.
                if (part.host().equals(node.host()) && (part.lender() == null || firstPart.lender() != null)) {
                    if (checkExclusivity
                            && share.isEmpty()
                            && endOf(job) > from
                            && exclusivityConflicts(firstPart, part)) {
                        return false;
                    }
                    if (part.node().equals(node.name())) {
                        addJobClaims(job, part.taken().except(share.orElse(Resources.NONE)), claims);
                    }
                }
            }
        }
        for (ReservationIndex.OnHost held : state.reservations().onHost(node.host())) {
            for (Occurrence occurrence : occurrencesOf(held.reservation())) {
                for (Placement.Part part : held.partsOf(occurrence)) {
                    if (checkExclusivity && exclusivityConflicts(firstPart, part)) {
                        return false;
                    }
                    if (part.node().equals(node.name())) {
                        claims.add(new Claim(occurrence.start(), occurrence.end(), part.taken()));
                    }
                }
            }
        }
        return fitsThroughout(node.available(), Placement.takenBy(own), claims);
    }

    /** Whether the server's resources_available has this much free throughout the interval. */
    public boolean hasRoomOnServer(Resources pooled) {
        Resources limits = state.server().settings().resources(Server.RESOURCES_AVAILABLE);
        Resources wanted = pooled.filter(limits::has);
        if (wanted.isEmpty()) {
            return true;
        }
        List<Claim> claims = reservationClaims(reservation -> true);
        List<Claim> ifNoJobEnded = new ArrayList<>(claims);
        ifNoJobEnded.add(new Claim(from, until, state.serverTotals().assigned()));
        if ((resumeAt == null || state.serverTotals().inState('S') == 0)
                && fitsThroughout(limits, wanted, ifNoJobEnded)) {
            return true;
        }
        state.activeJobs().stream()
                .filter(this::overlaps)
                .forEach(job -> addJobClaims(
                        job,
                        PoolFit.fromServer(
                                state,
                                job.queue(),
                                job.activeRun().orElseThrow().pooled()),
                        claims));
        return fitsThroughout(limits, wanted, claims);
    }

    /** Whether the counted reservations leave this much free under some limits throughout the interval. */
    boolean hasRoomUnderLimits(Resources limits, Resources pooled, Predicate<Reservation> counted) {
        Resources wanted = pooled.filter(limits::has);
        return wanted.isEmpty() || fitsThroughout(limits, wanted, reservationClaims(counted));
    }

    private List<Claim> reservationClaims(Predicate<Reservation> counted) {
        List<Claim> claims = new ArrayList<>();
        state.reservations().all().stream()
                .filter(Reservation::hasReservedNodes)
                .filter(counted)
                .forEach(reservation -> occurrencesOf(reservation)
                        .forEach(each -> claims.add(new Claim(
                                each.start(), each.end(), PoolFit.pooled(state.catalog(), reservation, each)))));
        return claims;
    }

    private List<Occurrence> occurrencesOf(Reservation reservation) {
        return excluded.test(reservation.number())
                ? List.of()
                : reservation.timetable().between(from, until);
    }

    private boolean overlaps(Job job) {
        return !excluded.test(job.id()) && (job.isSuspended() || endOf(job) > from);
    }

    /** The time until which a job needs all of its resources. */
    private long endOf(Job job) {
        if (job.state() instanceof JobState.Exiting || (job.isSuspended() && resumeAt == null)) {
            return Long.MIN_VALUE;
        }
        return Math.min(
                state.reservations().endTimeOfQueue(job.queue()),
                RunClaim.endTime(job, resumeAt == null ? from : resumeAt));
    }

    /** What a suspended job has kept is claimed for ever, since it is not known when the job will release it. */
    private void addJobClaims(Job job, Resources taken, List<Claim> claims) {
        Resources kept = job.isSuspended() ? job.activeRun().orElseThrow().retained(taken) : Resources.NONE;
        if (!kept.isEmpty()) {
            claims.add(new Claim(from, Long.MAX_VALUE, kept));
        }
        if (endOf(job) > from) {
            claims.add(new Claim(from, endOf(job), taken.except(kept)));
        }
    }

    /** Whether two chunks on the same host conflict because one of them is exclusive. */
    private static boolean exclusivityConflicts(Placement.Part a, Placement.Part b) {
        return Stream.of(a, b)
                .anyMatch(part -> part.exclusion() == Placement.Exclusion.HOST
                        || (part.exclusion() == Placement.Exclusion.NODE
                                && a.node().equals(b.node())));
    }

    private boolean fitsThroughout(Resources offered, Resources wanted, List<Claim> claims) {
        for (String name : wanted.values().keySet()) {
            NavigableMap<Long, Long> steps = new TreeMap<>(Map.of(from, 0L));
            for (Claim claim : claims) {
                steps.merge(Math.max(from, claim.from()), claim.taken().amount(name), Long::sum);
                steps.merge(claim.until(), -claim.taken().amount(name), Long::sum);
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
