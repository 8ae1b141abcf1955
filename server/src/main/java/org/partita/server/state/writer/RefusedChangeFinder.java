package org.partita.server.state.writer;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.partita.core.job.Job;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ChangeEntry;

/**
 * Finds the entries of a batch that the database refuses, and decides what to do with each.
 *
 * <p>It bisects the batch, with trial commits that are rolled back, until single entries are left. An entry from a
 * user's request is then simply refused. An entry from a daemon describes something that has already happened, and a
 * deletion must succeed, so as much of those is stored as possible: first the change, and then each part of its history
 * that the database accepts: the derived records, type by type, and the event. If the database refuses a change to a job
 * even without its history, the job has to be set aside.
 */
final class RefusedChangeFinder {
    /** What is done with a refused entry. */
    enum Disposition {
        /** The change is stored, without some of its history. */
        INCOMPLETE,
        /** The job has finished, and is erased instead of being kept in history. */
        ERASED,
        /** The change is made in memory only. */
        UNSTORED,
        /** The change is rolled back, and its request fails. */
        REFUSED,
        /** The change is rolled back, and its job is set aside. */
        SET_ASIDE
    }

    record Fault(ChangeEntry entry, Disposition disposition, String cause) {
        boolean mustBeUndone() {
            return disposition == Disposition.REFUSED || disposition == Disposition.SET_ASIDE;
        }
    }

    /** No job has this id, so an entry with this change stores history and changes nothing. */
    private static final Change NO_CHANGE = new Change.RemoveJob(-1);

    private final Function<List<ChangeEntry>, Future<Void>> trialCommit;
    private final Predicate<Job> isSetAside;
    private final List<ChangeEntry> storable = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();

    RefusedChangeFinder(Function<List<ChangeEntry>, Future<Void>> trialCommit, Predicate<Job> isSetAside) {
        this.trialCommit = trialCommit;
        this.isSetAside = isSetAside;
    }

    /** Returns the entries to commit in place of the batch, unless a fault requires a rollback. */
    List<ChangeEntry> storable() {
        return storable;
    }

    List<Fault> faults() {
        return faults;
    }

    /** The result fails only in a database outage. */
    Future<?> bisect(List<ChangeEntry> entries) {
        int half = entries.size() / 2;
        return tryCommit(entries).compose(cause -> {
            if (cause.isEmpty()) {
                return Future.succeededFuture(storable.addAll(entries));
            }
            return (half == 0
                            ? classify(entries.get(0), cause.get())
                            : bisect(entries.subList(0, half))
                                    .compose(done -> bisect(entries.subList(half, entries.size()))))
                    .mapEmpty();
        });
    }

    private Future<?> classify(ChangeEntry entry, String cause) {
        Job job = entry.change() instanceof Change.PutJob put ? put.job() : null;
        boolean deletes = job == null ? entry.change() instanceof Change.RemoveJob : job.isDeleted();
        if (entry.actor() instanceof Actor.ByUser && !deletes) {
            return Future.succeededFuture(faults.add(new Fault(entry, Disposition.REFUSED, cause)));
        }
        return salvage(entry.change(), new Fault(entry, Disposition.INCOMPLETE, cause))
                .compose(stored -> {
                    if (stored) {
                        return Future.succeededFuture();
                    }
                    if (job != null && (job.activeRun().isPresent() || !(deletes || isSetAside.test(job)))) {
                        return Future.succeededFuture(faults.add(new Fault(entry, Disposition.SET_ASIDE, cause)));
                    }
                    return job != null && job.outcome().isPresent()
                            ? salvage(new Change.RemoveJob(job.id()), new Fault(entry, Disposition.ERASED, cause))
                                    .compose(erased -> erased ? Future.succeededFuture() : leaveOut(entry, cause))
                            : leaveOut(entry, cause);
                });
    }

    private Future<Boolean> leaveOut(ChangeEntry entry, String cause) {
        return salvage(NO_CHANGE, new Fault(entry, Disposition.UNSTORED, cause));
    }

    /**
     * Keeps the change with as much of its history as the database accepts. Returns false if the database refuses even
     * the change alone.
     */
    private Future<Boolean> salvage(Change change, Fault fault) {
        ChangeEntry whole = fault.entry();
        // ADVANCED is an action without an event.
        ChangeEntry bare = new ChangeEntry(
                change, ChangeAction.ADVANCED, whole.actor(), whole.at(), whole.payload(), whole.endedRun(), List.of());
        List<UnaryOperator<ChangeEntry>> parts = new ArrayList<>();
        whole.records().stream()
                .map(Record::getClass)
                .distinct()
                .forEach(type -> parts.add(soFar -> soFar.with(
                        soFar.action(),
                        Stream.<Record>concat(soFar.records().stream(), whole.records(type).stream())
                                .toList())));
        if (!change.equals(NO_CHANGE)) {
            parts.add(soFar -> soFar.with(whole.action(), soFar.records()));
        }
        return tryCommit(List.of(bare)).compose(cause -> {
            if (cause.isPresent()) {
                return Future.succeededFuture(false);
            }
            Future<ChangeEntry> largestAccepted = Future.succeededFuture(bare);
            for (UnaryOperator<ChangeEntry> part : parts) {
                largestAccepted = largestAccepted.compose(soFar -> tryCommit(List.of(part.apply(soFar)))
                        .map(refusal -> refusal.isEmpty() ? part.apply(soFar) : soFar));
            }
            faults.add(fault);
            return largestAccepted.map(storable::add);
        });
    }

    private Future<Optional<String>> tryCommit(List<ChangeEntry> entries) {
        return trialCommit
                .apply(entries)
                .map(Optional.<String>empty())
                .recover(failure -> failure instanceof RejectedDataException
                        ? Future.succeededFuture(Optional.of(String.valueOf(failure.getMessage())))
                        : Future.failedFuture(failure));
    }
}
