package org.partita.server.store;

import java.util.Collection;
import java.util.EnumMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.Job;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.Change;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.JobPayload;
import org.partita.server.state.writer.StateStore;

/**
 * The net effect of a batch on each row that it touches. Changes are coalesced because one SQL statement may change a
 * row only once.
 */
final class CoalescedChanges {
    /** An object, and the first revision in the batch that stored it. */
    record Revised(ConfigObject object, long revision) {}

    private final Map<Long, Job> jobs = new LinkedHashMap<>();
    private final Map<Long, JobPayload> payloads = new LinkedHashMap<>();
    private final Set<Long> removedJobs = new HashSet<>();
    private final Map<ObjectKind, Map<String, Revised>> objects = new EnumMap<>(ObjectKind.class);
    private final Map<ObjectKind, Set<String>> removedNames = new EnumMap<>(ObjectKind.class);

    private final Map<Long, Reservation> reservations = new LinkedHashMap<>();
    private final Set<Long> removedReservations = new HashSet<>();
    private final CoalescedUsageChanges usage = new CoalescedUsageChanges();

    CoalescedChanges(StateStore.Batch batch) {
        long revision = batch.revision();
        for (ChangeEntry entry : batch.entries()) {
            add(entry, ++revision);
        }
    }

    private void add(ChangeEntry entry, long revision) {
        if (entry.change() instanceof Change.PutJob put) {
            jobs.put(put.job().id(), put.job());
            if (entry.payload() != null) {
                payloads.put(put.job().id(), entry.payload());
            }
        } else if (entry.change() instanceof Change.RemoveJob remove) {
            jobs.remove(remove.id());
            payloads.remove(remove.id());
            removedJobs.add(remove.id());
        } else if (entry.change() instanceof Change.PutObject putObject) {
            ConfigObject object = putObject.object();
            removedNames(object.kind()).remove(object.name());
            objectsByName(object.kind())
                    .merge(
                            object.name(),
                            new Revised(object, revision),
                            (first, last) -> new Revised(object, first.revision()));
        } else if (entry.change() instanceof Change.RemoveObject removeObject) {
            objectsByName(removeObject.kind()).remove(removeObject.name());
            removedNames(removeObject.kind()).add(removeObject.name());
        } else if (entry.change() instanceof Change.PutReservation put) {
            reservations.put(put.number(), put.reservation());
        } else if (entry.change() instanceof Change.RemoveReservation remove) {
            reservations.remove(remove.number());
            removedReservations.add(remove.number());
        } else if (entry.change() instanceof Change.OfUsage change) {
            usage.add(change);
        }
    }

    CoalescedUsageChanges usage() {
        return usage;
    }

    Collection<Job> jobs() {
        return jobs.values();
    }

    Map<Long, JobPayload> payloads() {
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

    Collection<Revised> objects(ObjectKind kind) {
        return objectsByName(kind).values();
    }

    Set<String> removedNames(ObjectKind kind) {
        return removedNames.computeIfAbsent(kind, absent -> new HashSet<>());
    }

    private Map<String, Revised> objectsByName(ObjectKind kind) {
        return objects.computeIfAbsent(kind, absent -> new LinkedHashMap<>());
    }
}
