package org.partita.server.machine.node;

import org.partita.core.cluster.Node;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;

/** CPUs of one node that stand idle because they are kept for someone. */
public record Hold(Holder holder, Node node, long cpus) {
    /** Whom they are kept for, as it was at the time. */
    public sealed interface Holder {}

    /** A job for which the node drains. */
    public record TopJob(Job job) implements Holder {}

    /** A running reservation whose jobs leave them unused. */
    public record Reserved(Reservation reservation) implements Holder {}

    /** A hold, and the time for which it lasted. */
    public record Lasted(Hold hold, long from, long until) {}
}
