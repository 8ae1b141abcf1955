package org.partita.server.store;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.ClusterEvent;
import org.partita.core.cluster.Secrets;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.json.PinnedFormat;
import org.partita.core.reservation.Occurrence;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.reservation.Timetable;
import org.partita.core.state.Change;
import org.partita.server.machine.Entry;
import org.partita.server.writer.Store;

/**
 * What a row of the event table says about the thing that changed.
 *
 * @param detail a job's new state, or the object as it now is
 */
record Event(
        long revision,
        Entry entry,
        String kind,
        String name,
        @Nullable Object detail) {

    static final String ACCOUNT = "fairshare";

    @PinnedFormat("database/job-event")
    record JobDetail(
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

    /** Only the next occurrence, since each of thousands would otherwise repeat all that follow it. */
    @PinnedFormat("database/reservation-event")
    record ReservationDetail(
            ReservationSpec spec,
            Reservation.Phase phase,
            String partition,
            long start,
            long end,
            @Nullable Placement placement) {
        static ReservationDetail of(Reservation reservation) {
            Timetable timetable = reservation.timetable();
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

    static List<Event> allOf(Store.Batch batch) {
        return IntStream.range(0, batch.entries().size())
                .filter(i -> batch.entries().get(i).action().isEvent())
                .mapToObj(i -> of(batch.revision() + 1 + i, batch.entries().get(i)))
                .toList();
    }

    private static Event of(long revision, Entry entry) {
        Change change = entry.change();
        if (change instanceof Change.PutJob put) {
            Job job = put.job();
            JobDetail detail = new JobDetail(
                    job.spec().name(),
                    job.spec().owner().user(),
                    job.spec().owner().host(),
                    job.isArray(),
                    job.letter(),
                    job.queue(),
                    job.state(),
                    job.allHolds().shown(),
                    job.runCount(),
                    job.comment());
            return new Event(revision, entry, ClusterEvent.JOB, JobIds.brief(job.id()), detail);
        }
        if (change instanceof Change.RemoveJob remove) {
            return new Event(revision, entry, ClusterEvent.JOB, JobIds.brief(remove.id()), null);
        }
        if (change instanceof Change.Put put) {
            return new Event(
                    revision, entry, put.object().kind().word(), put.object().name(), Secrets.masked(put.object()));
        }
        if (change instanceof Change.OfReservation of) {
            ReservationDetail detail =
                    of instanceof Change.PutReservation put ? ReservationDetail.of(put.reservation()) : null;
            return new Event(revision, entry, ClusterEvent.RESERVATION, Long.toString(of.number()), detail);
        }
        if (change instanceof Change.PutAccount put) {
            return new Event(
                    revision,
                    entry,
                    ACCOUNT,
                    put.account().sched() + "/" + put.account().entity(),
                    put.account());
        }
        if (change instanceof Change.RemoveAccount remove) {
            return new Event(revision, entry, ACCOUNT, remove.sched() + "/" + remove.entity(), null);
        }
        Change.Remove remove = (Change.Remove) change;
        return new Event(revision, entry, remove.kind().word(), remove.name(), null);
    }
}
