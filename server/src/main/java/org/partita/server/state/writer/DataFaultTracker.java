package org.partita.server.state.writer;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Text;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ChangeEntry;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tracks, by subject, the data that the database could not store or the server could not read, for the alerts. */
public final class DataFaultTracker {
    private static final Logger LOG = LoggerFactory.getLogger(DataFaultTracker.class);
    private static final int MAX_LOSSES = 1000;
    private static final int MAX_SUBJECT_LENGTH = 100;

    private final Map<String, String> setAside = new HashMap<>();
    private final Map<String, String> losses = new HashMap<>();
    private final Map<String, Change> unstored = new LinkedHashMap<>();

    /**
     * Returns the jobs that are set aside and the records that cannot be read. Each stays listed until it is changed or
     * deleted.
     */
    public Map<String, String> setAside() {
        return Map.copyOf(setAside);
    }

    /** Returns what was left out of commits since the last call. */
    public Map<String, String> takeLosses() {
        Map<String, String> taken = Map.copyOf(losses);
        losses.clear();
        return taken;
    }

    /** Returns the changes that were made in memory but are missing from the database. */
    List<Change> unstored() {
        return List.copyOf(unstored.values());
    }

    void onLoaded(ClusterState view, Map<String, String> unreadable) {
        unstored.clear();
        setAside.clear();
        setAside.putAll(unreadable);
        view.unreadableObjects().forEach(object -> track(new Change.PutObject(object), view));
        view.jobs().stream().filter(Job::isSetAside).forEach(job -> track(new Change.PutJob(job), view));
        setAside.forEach((subject, detail) -> LOG.error("{}: {}", subject, detail));
    }

    void onCommitted(List<ChangeEntry> entries, List<RefusedChangeFinder.Fault> faults, ClusterState view) {
        entries.forEach(entry -> track(entry.change(), view));
        for (RefusedChangeFinder.Fault fault : faults) {
            Change change = fault.entry().change();
            String subject = subject(
                    runEndFor(fault.entry(), entries).orElse(change),
                    view.server().name());
            String what = switch (fault.disposition()) {
                case INCOMPLETE -> "part of its history was not stored";
                case ERASED -> "it was erased at its end";
                default ->
                    (change instanceof Change.OfUsage ? "a change to " + subject(change) : "a change")
                            + " was made in memory only";
            };
            LOG.error("{}: {}: {}", subject, what, fault.cause());
            if (losses.size() < MAX_LOSSES) {
                losses.put(subject, what + ": " + fault.cause());
            }
            if (fault.disposition() == RefusedChangeFinder.Disposition.UNSTORED
                    && !(change instanceof Change.OfUsage)) {
                unstored.put(subject, change);
            }
        }
    }

    /** Finds the end of the run that a charge belongs to. A run's charges come just before its end. */
    private static Optional<Change> runEndFor(ChangeEntry charge, List<ChangeEntry> entries) {
        return entries.stream()
                .dropWhile(entry -> !entry.equals(charge))
                .dropWhile(entry -> entry.action() == ChangeAction.CHARGED)
                .findFirst()
                .filter(entry -> entry.endedRun() != null)
                .map(ChangeEntry::change);
    }

    private void track(Change change, ClusterState view) {
        if (change instanceof Change.PutJob put && put.job().isSetAside()) {
            setAside.put(
                    subject(change, view.server().name()),
                    String.valueOf(put.job().comment()));
        } else if (change instanceof Change.PutObject putObject && UnreadableMark.isMarked(putObject.object())) {
            setAside.put(
                    subject(change, view.server().name()),
                    "its stored record cannot be read, so what it governs is refused; "
                            + UnreadableMark.remedy(putObject.object()));
        } else if (!setAside.isEmpty() || !unstored.isEmpty()) {
            String subject = subject(change, view.server().name());
            setAside.remove(subject);
            unstored.remove(subject);
        }
    }

    /**
     * An array's id has no brackets here, because the change that removes a job does not say whether it was an array.
     */
    private static String subject(Change change, String server) {
        return Text.excerpt(
                change instanceof Change.OfJob job ? "job " + JobIds.format(job.id(), server) : subject(change),
                MAX_SUBJECT_LENGTH);
    }

    private static String subject(Change change) {
        if (change instanceof Change.PutObject putObject) {
            return putObject.object().kind().keyword() + " "
                    + putObject.object().name();
        } else if (change instanceof Change.RemoveObject removeObject) {
            return removeObject.kind().keyword() + " " + removeObject.name();
        } else if (change instanceof Change.OfReservation reservation) {
            return "reservation " + reservation.number();
        } else if (change instanceof Change.PutAccount put) {
            return "fairshare usage under " + put.account().sched();
        } else if (change instanceof Change.PutSpending put) {
            return "spending under budget " + put.spending().budget();
        } else if (change instanceof Change.AddClaimedIdleTime add) {
            return "idle time held for " + add.time().key().holder();
        }
        return "usage";
    }
}
