package org.partita.server.accounting.command;

import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;

/** CPUs of one node that are idle because they are kept for a top job or a reservation. */
public record IdleClaim(Claimant claimant, Node node, long cpus) {
    /** The job or reservation that the CPUs are kept for, as it was at the time. */
    public sealed interface Claimant {}

    /** A top job for which the node is draining. */
    public record TopJob(Job job) implements Claimant {}

    /** A running reservation whose jobs leave the CPUs unused. */
    public record Reserved(Reservation reservation) implements Claimant {}

    /** A claim, and the time for which it lasted. */
    public record Interval(IdleClaim claim, long from, long until) {}
}
