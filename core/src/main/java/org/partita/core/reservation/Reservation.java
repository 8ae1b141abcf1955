package org.partita.core.reservation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Partition;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobSpec;
import org.partita.core.job.OutputSpec;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.ResourceRequest;
import org.partita.core.value.Resources;

/**
 * Resources set aside for some users' jobs. A reservation has a queue of the same name, which carries its access lists.
 *
 * @param number from the same sequence as the numbers of jobs
 * @param partition the partition of its nodes; the default one until it is confirmed
 * @param idleSince the time since which it has run no job, if it has a delete_idle_time
 * @param admittedBy the queue whose resource bounds and run limits apply to it; absent if it is exempt from them
 * @param shrunk what its next occurrence requests, if that is less than the later ones do
 */
@PinnedFormat("database/reservation")
public record Reservation(
        long number,
        ReservationSpec spec,
        Phase phase,
        String partition,
        ReservationTimetable timetable,
        long createdAt,
        long modifiedAt,
        @Nullable Long idleSince,
        @Nullable String admittedBy,
        @Nullable ResourceRequest shrunk) {

    /** The state of a reservation. A standing one goes back to CONFIRMED between its occurrences. */
    public enum Phase {
        UNCONFIRMED,
        CONFIRMED,
        RUNNING,
        /** It reserves nothing any more, and is removed when its last job has ended. */
        ENDING
    }

    public static Reservation requested(long number, ReservationSpec spec, ReservationTimetable timetable, long now) {
        return new Reservation(
                number, spec, Phase.UNCONFIRMED, Partition.DEFAULT, timetable, now, now, null, null, null);
    }

    /** The name of the reservation's queue, as in R12. */
    public String queue() {
        return spec.type().letter() + Long.toString(number);
    }

    public String id(String server) {
        return queue() + "." + server;
    }

    /** What the current or next occurrence requests. */
    public ResourceRequest request() {
        return shrunk == null ? spec.request() : shrunk;
    }

    public ResourceRequest requestOf(Occurrence occurrence) {
        return occurrence.start() == timetable.first().start() ? request() : spec.request();
    }

    /** The ordinary job, in the given queue, that the reservation is checked and counted as. */
    public Job asJobIn(String queue) {
        JobSpec plain = new JobSpec(queue(), spec.owner(), spec.request(), OutputSpec.DISCARDED, spec.project());
        return Job.submitted(number, plain, queue, Holds.NONE, createdAt);
    }

    /** The job that represents the reservation under run limits, unless it is exempt from them. */
    public Optional<Job> asJobForLimits() {
        return Optional.ofNullable(admittedBy).map(this::asJobIn);
    }

    /** The queue whose rules the reservation's jobs obey, besides those of its own queue. */
    public Optional<String> homeQueue() {
        return Optional.ofNullable(spec.origin())
                .map(ReservationSpec.Origin::queue)
                .or(() -> Optional.ofNullable(admittedBy));
    }

    /** The owner comes first, so that no entry of the given list can shut the owner out. */
    public List<String> authorizedUsers() {
        return Stream.concat(Stream.of(spec.owner().text()), spec.settings().list(ReservationAttributes.USERS).stream())
                .distinct()
                .toList();
    }

    public boolean isMaintenance() {
        return spec.type() == ReservationSpec.Type.MAINTENANCE;
    }

    public boolean isRunning() {
        return phase == Phase.RUNNING;
    }

    public boolean hasReservedNodes() {
        return phase == Phase.CONFIRMED || phase == Phase.RUNNING;
    }

    /** What the reservation's jobs may use on each node now. */
    public Map<String, Resources> reservedByNode() {
        Map<String, Resources> shares = new LinkedHashMap<>();
        if (isRunning()) {
            timetable
                    .placementOf(timetable.first())
                    .parts()
                    .forEach(part -> shares.merge(part.node(), part.taken(), Resources::plus));
        }
        return shares;
    }

    public Reservation confirmed(String where, ReservationTimetable granted, long now) {
        Phase next = phase == Phase.UNCONFIRMED ? Phase.CONFIRMED : phase;
        return new Reservation(number, spec, next, where, granted, createdAt, now, idleSince, admittedBy, shrunk);
    }

    public Reservation withPhase(Phase next, long now) {
        return new Reservation(number, spec, next, partition, timetable, createdAt, now, null, admittedBy, shrunk);
    }

    /** Resources that were given up for one occurrence come back once that occurrence is over. */
    public Reservation with(ReservationSpec changed, ReservationTimetable times, long now) {
        ResourceRequest next = times.past() == timetable.past() ? shrunk : null;
        return new Reservation(number, changed, phase, partition, times, createdAt, now, idleSince, admittedBy, next);
    }

    /** Returns the reservation with a smaller request for its current or next occurrence. */
    public Reservation shrunkTo(ResourceRequest less, ReservationTimetable placed) {
        boolean isLast = placed.occurrences().size() == 1;
        ReservationSpec kept = isLast ? spec.with(less, spec.settings()) : spec;
        ResourceRequest next = isLast ? null : less;
        return new Reservation(
                number, kept, phase, partition, placed, createdAt, modifiedAt, idleSince, admittedBy, next);
    }

    public Reservation withAdmittedBy(@Nullable String queue) {
        return new Reservation(
                number, spec, phase, partition, timetable, createdAt, modifiedAt, idleSince, queue, shrunk);
    }

    public Reservation withIdleSince(@Nullable Long since) {
        return new Reservation(
                number, spec, phase, partition, timetable, createdAt, modifiedAt, since, admittedBy, shrunk);
    }
}
