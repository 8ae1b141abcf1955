package org.partita.server.writer;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.JobIds;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Text;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;
import org.partita.server.machine.job.SetAside;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What the database could not store or the server could not read, by subject, for the alerts. */
public final class DataFaults {
    private static final Logger LOG = LoggerFactory.getLogger(DataFaults.class);
    private static final int MOST_LOSSES = 1000;
    private static final int LONGEST_SUBJECT = 100;

    private final Map<String, String> setAside = new HashMap<>();
    private final Map<String, String> losses = new HashMap<>();
    private final Map<String, Change> unstored = new LinkedHashMap<>();

    /** The jobs that are set aside and the records that cannot be read, until each is changed or deleted. */
    public Map<String, String> setAside() {
        return Map.copyOf(setAside);
    }

    /** What was left out of a commit since the last call. */
    public Map<String, String> takeLosses() {
        Map<String, String> taken = Map.copyOf(losses);
        losses.clear();
        return taken;
    }

    /** What memory has and the database lacks. */
    List<Change> unstored() {
        return List.copyOf(unstored.values());
    }

    void loaded(ClusterState view, Map<String, String> unreadable) {
        unstored.clear();
        setAside.clear();
        setAside.putAll(unreadable);
        view.unreadable().forEach(object -> note(new Change.Put(object), view));
        view.jobs().stream().filter(SetAside::isMarked).forEach(job -> note(new Change.PutJob(job), view));
        setAside.forEach((subject, detail) -> LOG.error("{}: {}", subject, detail));
    }

    void committed(List<Entry> entries, List<RefusedChangeFinder.Fault> faults, ClusterState view) {
        entries.forEach(entry -> note(entry.change(), view));
        for (RefusedChangeFinder.Fault fault : faults) {
            Change change = fault.entry().change();
            String subject = subject(
                    payerOf(fault.entry(), entries).orElse(change),
                    view.server().name());
            String what = switch (fault.verdict()) {
                case INCOMPLETE -> "part of its history was not stored";
                case ERASED -> "it was erased at its end";
                default ->
                    (change instanceof Change.OfBooks ? "a change to " + subject(change) : "a change")
                            + " was made in memory only";
            };
            LOG.error("{}: {}: {}", subject, what, fault.cause());
            if (losses.size() < MOST_LOSSES) {
                losses.put(subject, what + ": " + fault.cause());
            }
            if (fault.verdict() == RefusedChangeFinder.Verdict.UNSTORED && !(change instanceof Change.OfBooks)) {
                unstored.put(subject, change);
            }
        }
    }

    /** The charges for a run come just before its end. */
    private static Optional<Change> payerOf(Entry charge, List<Entry> entries) {
        return entries.stream()
                .dropWhile(entry -> !entry.equals(charge))
                .dropWhile(entry -> entry.action() == Action.CHARGED)
                .findFirst()
                .filter(entry -> entry.postings().ended() != null)
                .map(Entry::change);
    }

    private void note(Change change, ClusterState view) {
        if (change instanceof Change.PutJob put && SetAside.isMarked(put.job())) {
            setAside.put(
                    subject(change, view.server().name()),
                    String.valueOf(put.job().comment()));
        } else if (change instanceof Change.Put put && UnreadableMark.isMarked(put.object())) {
            setAside.put(
                    subject(change, view.server().name()),
                    "its stored record cannot be read, so what it governs is refused; "
                            + UnreadableMark.remedy(put.object()));
        } else if (!setAside.isEmpty() || !unstored.isEmpty()) {
            String subject = subject(change, view.server().name());
            setAside.remove(subject);
            unstored.remove(subject);
        }
    }

    /** An array has no brackets here, since its removal does not say that it was one. */
    private static String subject(Change change, String server) {
        return Text.excerpt(
                change instanceof Change.OfJob job ? "job " + JobIds.format(job.id(), server) : subject(change),
                LONGEST_SUBJECT);
    }

    private static String subject(Change change) {
        if (change instanceof Change.Put put) {
            return put.object().kind().word() + " " + put.object().name();
        } else if (change instanceof Change.Remove remove) {
            return remove.kind().word() + " " + remove.name();
        } else if (change instanceof Change.OfReservation reservation) {
            return "reservation " + reservation.number();
        } else if (change instanceof Change.PutAccount put) {
            return "fairshare usage under " + put.account().sched();
        } else if (change instanceof Change.PutSpending put) {
            return "spending under budget " + put.spending().budget();
        } else if (change instanceof Change.AddHeldTime add) {
            return "idle time held for " + add.time().key().holder();
        }
        return "usage";
    }
}
