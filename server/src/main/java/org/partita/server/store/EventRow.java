package org.partita.server.store;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ClusterEvent;
import org.partita.core.cluster.SecretMasker;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.json.PinnedFormat;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.ReservationTimetable;
import org.partita.core.state.Change;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.writer.StateStore;

/**
 * A row of the events table.
 *
 * @param detail a job's new state, or the object after the change
 */
public record EventRow(
        long revision,
        ChangeEntry entry,
        String kind,
        String name,
        @Nullable Object detail) {

    public static final String FAIRSHARE_KIND = "fairshare";

    @PinnedFormat("database/job-event")
    public record JobDetail(
            String name,
            String user,
            String host,
            boolean array,
            char letter,
            String queue,
            JobState state,
            Holds holds,
            int runCount,
            @Nullable String comment) {}

    /**
     * Has only the next occurrence. Otherwise each of thousands of events would repeat all the remaining occurrences.
     */
    @PinnedFormat("database/reservation-event")
    public record ReservationDetail(
            ReservationSpec spec,
            Reservation.Phase phase,
            String partition,
            long start,
            long end,
            @Nullable Placement placement) {
        static ReservationDetail of(Reservation reservation) {
            ReservationTimetable timetable = reservation.timetable();
            Occurrence next = timetable.first();
            return new ReservationDetail(
                    reservation.spec(),
                    reservation.phase(),
                    reservation.partition(),
                    next.start(),
                    next.end(),
                    timetable.placements().isEmpty() ? null : timetable.placementOf(next));
        }
    }

    static List<EventRow> allOf(StateStore.Batch batch) {
        return IntStream.range(0, batch.entries().size())
                .filter(i -> batch.entries().get(i).action().hasEvent())
                .mapToObj(i -> of(batch.revision() + 1 + i, batch.entries().get(i)))
                .toList();
    }

    private static EventRow of(long revision, ChangeEntry entry) {
        Change change = entry.change();
        if (change instanceof Change.PutJob put) {
            Job job = put.job();
            JobDetail detail = new JobDetail(
                    job.spec().name(),
                    job.spec().owner().user(),
                    job.spec().owner().host(),
                    job.isArray(),
                    job.stateLetter(),
                    job.queue(),
                    job.state(),
                    job.allHolds().asPbsHolds(),
                    job.runCount(),
                    job.comment());
            return new EventRow(revision, entry, ClusterEvent.JOB, JobIds.formatShort(job.id()), detail);
        }
        if (change instanceof Change.RemoveJob remove) {
            return new EventRow(revision, entry, ClusterEvent.JOB, JobIds.formatShort(remove.id()), null);
        }
        if (change instanceof Change.PutObject putObject) {
            return new EventRow(
                    revision,
                    entry,
                    putObject.object().kind().keyword(),
                    putObject.object().name(),
                    SecretMasker.masked(putObject.object()));
        }
        if (change instanceof Change.OfReservation of) {
            ReservationDetail detail =
                    of instanceof Change.PutReservation put ? ReservationDetail.of(put.reservation()) : null;
            return new EventRow(revision, entry, ClusterEvent.RESERVATION, Long.toString(of.number()), detail);
        }
        if (change instanceof Change.PutAccount put) {
            return new EventRow(
                    revision,
                    entry,
                    FAIRSHARE_KIND,
                    put.account().sched() + "/" + put.account().entity(),
                    put.account());
        }
        if (change instanceof Change.RemoveAccount remove) {
            return new EventRow(revision, entry, FAIRSHARE_KIND, remove.sched() + "/" + remove.entity(), null);
        }
        Change.RemoveObject removeObject = (Change.RemoveObject) change;
        return new EventRow(revision, entry, removeObject.kind().keyword(), removeObject.name(), null);
    }
}
