package org.partita.core.reservation;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Partition;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Output;
import org.partita.core.json.PinnedFormat;
import org.partita.core.request.Request;
import org.partita.core.value.Resources;

/**
 * Resources kept for some people's jobs. It has a queue of the same name, which holds its access lists.
 *
 * @param number from the same sequence as the numbers of jobs
 * @param partition where it is held; the default one until it is confirmed
 * @param idleSince since when it has run no job, if it is to be deleted for that
 * @param admittedBy the queue whose bounds and run limits it is held to; absent if it is exempt from them
 * @param shrunk what its next occurrence asks for, if that is less than the later ones do
 */
@PinnedFormat("database/reservation")
public record Reservation(
        long number,
        ReservationSpec spec,
        Phase phase,
        String partition,
        Timetable timetable,
        long createdAt,
        long modifiedAt,
        @Nullable Long idleSince,
        @Nullable String admittedBy,
        @Nullable Request shrunk) {

    /** Where a reservation is in its life. A standing one goes back to CONFIRMED between its occurrences. */
    public enum Phase {
        UNCONFIRMED,
        CONFIRMED,
        RUNNING,
        /** It holds nothing, and goes with its last job. */
        ENDING
    }

    public static Reservation requested(long number, ReservationSpec spec, Timetable timetable, long now) {
        return new Reservation(
                number, spec, Phase.UNCONFIRMED, Partition.DEFAULT, timetable, now, now, null, null, null);
    }

    /** As in R12. */
    public String queue() {
        return spec.type().letter() + Long.toString(number);
    }

    public String id(String server) {
        return queue() + "." + server;
    }

    /** What its present or next occurrence asks for. */
    public Request request() {
        return shrunk == null ? spec.request() : shrunk;
    }

    public Request requestOf(Occurrence occurrence) {
        return occurrence.start() == timetable.first().start() ? request() : spec.request();
    }

    /** The plain job that it is judged and counted as, in some queue. */
    public Job asJobIn(String queue) {
        JobSpec plain = new JobSpec(
                queue(),
                spec.owner(),
                spec.request(),
                new Output("", "", "n", "n"),
                spec.project(),
                null,
                0,
                true,
                null,
                Settings.NONE);
        return Job.submitted(number, plain, queue, Holds.NONE, createdAt);
    }

    /** The job that stands for it under run limits, unless it is exempt from them. */
    public Optional<Job> countedAs() {
        return Optional.ofNullable(admittedBy).map(this::asJobIn);
    }

    /** The queue whose rules its jobs keep to, besides its own. */
    public Optional<String> homeQueue() {
        return Optional.ofNullable(spec.origin())
                .map(ReservationSpec.Origin::queue)
                .or(() -> Optional.ofNullable(admittedBy));
    }

    /** Its owner first, so that no entry of the given list can shut them out. */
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

    public boolean holdsNodes() {
        return phase == Phase.CONFIRMED || phase == Phase.RUNNING;
    }

    /** What its jobs may use on each node now. */
    public Map<String, Resources> shares() {
        Map<String, Resources> shares = new LinkedHashMap<>();
        if (isRunning()) {
            timetable
                    .placementOf(timetable.first())
                    .parts()
                    .forEach(part -> shares.merge(part.node(), part.taken(), Resources::plus));
        }
        return shares;
    }

    public Reservation confirmed(String where, Timetable granted, long now) {
        return new Reservation(
                number,
                spec,
                phase == Phase.UNCONFIRMED ? Phase.CONFIRMED : phase,
                where,
                granted,
                createdAt,
                now,
                idleSince,
                admittedBy,
                shrunk);
    }

    public Reservation in(Phase next, long now) {
        return new Reservation(number, spec, next, partition, timetable, createdAt, now, null, admittedBy, shrunk);
    }

    /** What was given up of an occurrence is back once that is over. */
    public Reservation with(ReservationSpec changed, Timetable times, long now) {
        Request next = times.past() == timetable.past() ? shrunk : null;
        return new Reservation(number, changed, phase, partition, times, createdAt, now, idleSince, admittedBy, next);
    }

    /** With less in its present or next occurrence. */
    public Reservation shrunkTo(Request less, Timetable placed) {
        boolean isLast = placed.occurrences().size() == 1;
        return new Reservation(
                number,
                isLast ? spec.with(less, spec.settings()) : spec,
                phase,
                partition,
                placed,
                createdAt,
                modifiedAt,
                idleSince,
                admittedBy,
                isLast ? null : less);
    }

    public Reservation admitted(@Nullable String queue) {
        return new Reservation(
                number, spec, phase, partition, timetable, createdAt, modifiedAt, idleSince, queue, shrunk);
    }

    public Reservation idle(@Nullable Long since) {
        return new Reservation(
                number, spec, phase, partition, timetable, createdAt, modifiedAt, since, admittedBy, shrunk);
    }
}
