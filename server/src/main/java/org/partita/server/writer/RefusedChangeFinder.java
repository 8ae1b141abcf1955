package org.partita.server.writer;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.server.accounting.Postings;
import org.partita.server.machine.Action;
import org.partita.server.machine.Entry;

/**
 * Finds the entries of a batch that the database refuses, and decides what becomes of each.
 *
 * <p>It halves the batch, with trials that are rolled back, until single entries are left. Someone's request is then simply refused. What a
 * daemon has brought about has happened, and a deletion must succeed, so of those as much is stored as can be: the change, and then each
 * part of its history that the database takes. If it does not take the change itself, and that is a job's, the job has to be set aside.
 */
final class RefusedChangeFinder {
    /** What becomes of an entry. */
    enum Verdict {
        /** Its change is stored, without some of its history. */
        INCOMPLETE,
        /** Its job has finished, and is erased in place of being kept in history. */
        ERASED,
        /** Its change is made in memory only. */
        UNSTORED,
        /** It is undone, and its request fails. */
        REFUSED,
        /** It is undone, and its job is set aside. */
        SET_ASIDE
    }

    record Fault(Entry entry, Verdict verdict, String cause) {
        boolean mustBeUndone() {
            return verdict == Verdict.REFUSED || verdict == Verdict.SET_ASIDE;
        }
    }

    /** No job has this id, so it carries history and changes nothing. */
    private static final Change NO_CHANGE = new Change.RemoveJob(-1);

    private final Function<List<Entry>, Future<Void>> trial;
    private final Predicate<Job> isSetAside;
    private final List<Entry> storable = new ArrayList<>();
    private final List<Fault> faults = new ArrayList<>();

    RefusedChangeFinder(Function<List<Entry>, Future<Void>> trial, Predicate<Job> isSetAside) {
        this.trial = trial;
        this.isSetAside = isSetAside;
    }

    /** What to commit in place of the batch, unless a fault must be undone. */
    List<Entry> storable() {
        return storable;
    }

    List<Fault> faults() {
        return faults;
    }

    /** Fails only in an outage. */
    Future<?> search(List<Entry> entries) {
        int half = entries.size() / 2;
        return refusalOf(entries).compose(cause -> {
            if (cause.isEmpty()) {
                return Future.succeededFuture(storable.addAll(entries));
            }
            return (half == 0
                            ? judge(entries.get(0), cause.get())
                            : search(entries.subList(0, half))
                                    .compose(done -> search(entries.subList(half, entries.size()))))
                    .mapEmpty();
        });
    }

    private Future<?> judge(Entry entry, String cause) {
        Job job = entry.change() instanceof Change.PutJob put ? put.job() : null;
        boolean deletes = job == null ? entry.change() instanceof Change.RemoveJob : job.isDeleted();
        if (entry.actor().contains("@") && !deletes) {
            return Future.succeededFuture(faults.add(new Fault(entry, Verdict.REFUSED, cause)));
        }
        return storeAs(entry.change(), new Fault(entry, Verdict.INCOMPLETE, cause))
                .compose(stored -> {
                    if (stored) {
                        return Future.succeededFuture();
                    }
                    if (job != null && (job.activeRun().isPresent() || !(deletes || isSetAside.test(job)))) {
                        return Future.succeededFuture(faults.add(new Fault(entry, Verdict.SET_ASIDE, cause)));
                    }
                    return job != null && job.outcome().isPresent()
                            ? storeAs(new Change.RemoveJob(job.id()), new Fault(entry, Verdict.ERASED, cause))
                                    .compose(erased -> erased ? Future.succeededFuture() : leaveOut(entry, cause))
                            : leaveOut(entry, cause);
                });
    }

    private Future<Boolean> leaveOut(Entry entry, String cause) {
        return storeAs(NO_CHANGE, new Fault(entry, Verdict.UNSTORED, cause));
    }

    /** Gives false if the database refuses even the change alone. */
    private Future<Boolean> storeAs(Change change, Fault fault) {
        Entry whole = fault.entry();
        Postings all = whole.postings();
        Entry bare = new Entry(
                change,
                // This action has no event.
                Action.ADVANCED,
                whole.actor(),
                whole.at(),
                whole.payload(),
                Postings.NONE,
                List.of(),
                List.of());
        List<UnaryOperator<Entry>> parts = List.of(
                so -> with(so, so.action(), new Postings(all.stretches(), null, List.of())),
                so -> with(so, so.action(), new Postings(so.postings().stretches(), all.ended(), List.of())),
                so -> with(
                        so,
                        so.action(),
                        new Postings(so.postings().stretches(), so.postings().ended(), all.lines())),
                so -> change.equals(NO_CHANGE) ? so : with(so, whole.action(), so.postings()),
                so -> so.withMails(whole.mails()));
        return refusalOf(List.of(bare)).compose(cause -> {
            if (cause.isPresent()) {
                return Future.succeededFuture(false);
            }
            Future<Entry> most = Future.succeededFuture(bare);
            for (UnaryOperator<Entry> part : parts) {
                most = most.compose(so ->
                        refusalOf(List.of(part.apply(so))).map(refusal -> refusal.isEmpty() ? part.apply(so) : so));
            }
            faults.add(fault);
            return most.map(storable::add);
        });
    }

    private static Entry with(Entry entry, Action action, Postings postings) {
        return new Entry(
                entry.change(), action, entry.actor(), entry.at(), entry.payload(), postings, List.of(), entry.mails());
    }

    private Future<Optional<String>> refusalOf(List<Entry> entries) {
        return trial.apply(entries)
                .map(Optional.<String>empty())
                .recover(failure -> failure instanceof DataError
                        ? Future.succeededFuture(Optional.of(String.valueOf(failure.getMessage())))
                        : Future.failedFuture(failure));
    }
}
