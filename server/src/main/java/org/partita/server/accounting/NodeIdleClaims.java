package org.partita.server.accounting;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.server.accounting.command.IdleClaim;

/**
 * Attributes one node's idle CPUs to those who keep them idle: first its running reservations, then its top jobs in
 * order of start time.
 */
final class NodeIdleClaims {
    /**
     * A top job's part of a node.
     *
     * @param startsAt Long.MAX_VALUE if it is not known
     */
    record Booking(long job, long startsAt, List<Placement.Part> parts) {}

    /** CPUs that are taken until some time. */
    private record Taken(long cpus, long until) {}

    private final ClusterState view;
    private final Node node;
    private final long totalCpus;
    private final List<IdleClaim> claims = new ArrayList<>();
    private final List<Taken> taken = new ArrayList<>();
    private long idleCpus;

    private NodeIdleClaims(ClusterState view, Node node) {
        this.view = view;
        this.node = node;
        totalCpus = node.available().amount(BuiltInResources.NCPUS);
        idleCpus = totalCpus;
    }

    static List<IdleClaim> of(ClusterState view, Node node, List<Booking> bookings) {
        List<Reservation> reservations = view.reservations().runningOn(node).toList();
        if (!node.acceptsJobs() || (bookings.isEmpty() && reservations.isEmpty())) {
            return List.of();
        }
        NodeIdleClaims division = new NodeIdleClaims(view, node);
        view.jobsOn(node.name()).forEach(division::addRunningJob);
        reservations.forEach(division::addReservation);
        division.addTopJobs(bookings);
        return division.claims;
    }

    private void addRunningJob(Job job) {
        long cpus = cpusOf(job);
        long end = job.activeRun().orElseThrow().endAfter(job.request().walltimeOrDefault());
        idleCpus -= cpus;
        taken.add(new Taken(cpus, Math.min(end, view.reservations().endTimeOfQueue(job.queue()))));
    }

    private void addReservation(Reservation reservation) {
        Occurrence present = reservation.timetable().first();
        long used = view.jobsOn(node.name()).stream()
                .filter(job -> job.queue().equals(reservation.queue()))
                .mapToLong(this::cpusOf)
                .sum();
        long unused = claimedBy(
                        partsOnNode(reservation.timetable().placementOf(present).parts()))
                - used;
        taken.add(new Taken(claim(new IdleClaim.Reserved(reservation), unused), present.end()));
    }

    /** A top job claims only what it needs beyond the CPUs that others will have released by its start. */
    private void addTopJobs(List<Booking> bookings) {
        for (Booking booking : bookings) {
            Job job =
                    view.jobOrSubjob(booking.job()).filter(Job::needsScheduling).orElse(null);
            if (job != null) {
                long need = claimedBy(booking.parts());
                long givenBack = taken.stream()
                        .filter(each -> each.until() <= booking.startsAt())
                        .mapToLong(Taken::cpus)
                        .sum();
                taken.removeIf(each -> each.until() <= booking.startsAt());
                long reused = Math.min(need, givenBack);
                long claimed = claim(new IdleClaim.TopJob(job), need - reused);
                long length = Math.min(job.request().walltimeOrDefault(), Long.MAX_VALUE - booking.startsAt());
                taken.add(new Taken(givenBack - reused, booking.startsAt()));
                taken.add(new Taken(reused + claimed, booking.startsAt() + length));
            }
        }
    }

    /** Claims as many of the wanted CPUs as are still idle, and returns that number. */
    private long claim(IdleClaim.Claimant claimant, long wanted) {
        long cpus = Math.max(0, Math.min(idleCpus, wanted));
        if (cpus > 0) {
            claims.add(new IdleClaim(claimant, node, cpus));
            idleCpus -= cpus;
        }
        return cpus;
    }

    private long cpusOf(Job job) {
        return job.isSuspended()
                ? 0
                : Placement.takenBy(partsOnNode(
                                job.activeRun().orElseThrow().placement().keptParts()))
                        .amount(BuiltInResources.NCPUS);
    }

    private long claimedBy(List<Placement.Part> parts) {
        return parts.stream().anyMatch(part -> part.exclusion() != Placement.Exclusion.NONE)
                ? totalCpus
                : Placement.takenBy(parts).amount(BuiltInResources.NCPUS);
    }

    private List<Placement.Part> partsOnNode(List<Placement.Part> parts) {
        return parts.stream().filter(part -> part.node().equals(node.name())).toList();
    }
}
