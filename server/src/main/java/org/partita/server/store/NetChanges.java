package org.partita.server.store;

import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Payload;
import org.partita.server.writer.Store;

/** What a batch leaves in each row that it touches. One statement may change a row only once. */
final class NetChanges {
    /** An object, and the first revision in the batch that put it. */
    record Revised(Configured object, long revision) {}

    private final Map<Long, Job> jobs = new LinkedHashMap<>();
    private final Map<Long, Payload> payloads = new LinkedHashMap<>();
    private final Set<Long> removedJobs = new HashSet<>();
    private final Map<Kind, Map<String, Revised>> objects = new EnumMap<>(Kind.class);
    private final Map<Kind, Set<String>> removedNames = new EnumMap<>(Kind.class);

    private final Map<Long, Reservation> reservations = new LinkedHashMap<>();
    private final Set<Long> removedReservations = new HashSet<>();
    private final NetBooks books = new NetBooks();

    NetChanges(Store.Batch batch) {
        long revision = batch.revision();
        for (Entry entry : batch.entries()) {
            add(entry, ++revision);
        }
    }

    private void add(Entry entry, long revision) {
        if (entry.change() instanceof Change.PutJob put) {
            jobs.put(put.job().id(), put.job());
            if (entry.payload() != null) {
                payloads.put(put.job().id(), entry.payload());
            }
        } else if (entry.change() instanceof Change.RemoveJob remove) {
            jobs.remove(remove.id());
            payloads.remove(remove.id());
            removedJobs.add(remove.id());
        } else if (entry.change() instanceof Change.Put put) {
            Configured object = put.object();
            removedNames(object.kind()).remove(object.name());
            named(object.kind())
                    .merge(
                            object.name(),
                            new Revised(object, revision),
                            (first, last) -> new Revised(object, first.revision()));
        } else if (entry.change() instanceof Change.Remove remove) {
            named(remove.kind()).remove(remove.name());
            removedNames(remove.kind()).add(remove.name());
        } else if (entry.change() instanceof Change.PutReservation put) {
            reservations.put(put.number(), put.reservation());
        } else if (entry.change() instanceof Change.RemoveReservation remove) {
            reservations.remove(remove.number());
            removedReservations.add(remove.number());
        } else if (entry.change() instanceof Change.OfBooks change) {
            books.add(change);
        }
    }

    NetBooks books() {
        return books;
    }

    Collection<Job> jobs() {
        return jobs.values();
    }

    Map<Long, Payload> payloads() {
        return payloads;
    }

    Set<Long> removedJobs() {
        return removedJobs;
    }

    Collection<Reservation> reservations() {
        return reservations.values();
    }

    Set<Long> removedReservations() {
        return removedReservations;
    }

    Collection<Revised> objects(Kind kind) {
        return named(kind).values();
    }

    Set<String> removedNames(Kind kind) {
        return removedNames.computeIfAbsent(kind, absent -> new HashSet<>());
    }

    private Map<String, Revised> named(Kind kind) {
        return objects.computeIfAbsent(kind, absent -> new LinkedHashMap<>());
    }
}
