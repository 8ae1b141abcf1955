package org.partita.server.meter;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.node.Hold;

/** Divides the idle CPUs of one node: its running reservations come first, then its top jobs as they are to start. */
final class NodeHolds {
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
    private final long size;
    private final List<Hold> holds = new ArrayList<>();
    private final List<Taken> taken = new ArrayList<>();
    private long idle;

    private NodeHolds(ClusterState view, Node node) {
        this.view = view;
        this.node = node;
        size = node.available().amount(BuiltIn.NCPUS);
        idle = size;
    }

    static List<Hold> of(ClusterState view, Node node, List<Booking> bookings) {
        List<Reservation> reservations = view.reservations().runningOn(node).toList();
        if (!node.takesJobs() || (bookings.isEmpty() && reservations.isEmpty())) {
            return List.of();
        }
        NodeHolds division = new NodeHolds(view, node);
        view.jobsOn(node.name()).forEach(division::run);
        reservations.forEach(division::reserve);
        division.drain(bookings);
        return division.holds;
    }

    private void run(Job job) {
        long cpus = cpusOf(job);
        long end = job.activeRun().orElseThrow().endAfter(job.request().longestSeconds());
        idle -= cpus;
        taken.add(new Taken(cpus, Math.min(end, view.reservations().endFor(job.queue()))));
    }

    private void reserve(Reservation reservation) {
        Occurrence present = reservation.timetable().first();
        long used = view.jobsOn(node.name()).stream()
                .filter(job -> job.queue().equals(reservation.queue()))
                .mapToLong(this::cpusOf)
                .sum();
        long unused =
                claimedBy(here(reservation.timetable().placementOf(present).parts())) - used;
        taken.add(new Taken(hold(new Hold.Reserved(reservation), unused), present.end()));
    }

    /** A top job holds what it needs beyond the CPUs that others will have given back by its start. */
    private void drain(List<Booking> bookings) {
        for (Booking booking : bookings) {
            Job job = view.jobOrSubjob(booking.job()).filter(Job::awaitsRoom).orElse(null);
            if (job != null) {
                long need = claimedBy(booking.parts());
                long givenBack = taken.stream()
                        .filter(each -> each.until() <= booking.startsAt())
                        .mapToLong(Taken::cpus)
                        .sum();
                taken.removeIf(each -> each.until() <= booking.startsAt());
                long reused = Math.min(need, givenBack);
                long held = hold(new Hold.TopJob(job), need - reused);
                long length = Math.min(job.request().longestSeconds(), Long.MAX_VALUE - booking.startsAt());
                taken.add(new Taken(givenBack - reused, booking.startsAt()));
                taken.add(new Taken(reused + held, booking.startsAt() + length));
            }
        }
    }

    /** Gives as many of these CPUs as are still idle. */
    private long hold(Hold.Holder holder, long wanted) {
        long cpus = Math.max(0, Math.min(idle, wanted));
        if (cpus > 0) {
            holds.add(new Hold(holder, node, cpus));
            idle -= cpus;
        }
        return cpus;
    }

    private long cpusOf(Job job) {
        return job.isSuspended()
                ? 0
                : Placement.takenBy(
                                here(job.activeRun().orElseThrow().placement().keptParts()))
                        .amount(BuiltIn.NCPUS);
    }

    private long claimedBy(List<Placement.Part> parts) {
        return parts.stream().anyMatch(part -> part.exclusion() != Placement.Exclusion.NONE)
                ? size
                : Placement.takenBy(parts).amount(BuiltIn.NCPUS);
    }

    private List<Placement.Part> here(List<Placement.Part> parts) {
        return parts.stream().filter(part -> part.node().equals(node.name())).toList();
    }
}
