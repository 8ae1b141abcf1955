package org.partita.server.writer;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Outcome;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Site;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Consequences;
import org.partita.server.machine.job.SetAside;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs commands one at a time against the live state, and commits their changes in groups: whatever is decided while
 * one commit is under way goes into the next. Nothing is answered or announced before it is durable. All of it belongs
 * to one thread.
 *
 * <p>After an outage it drops its memory and ends the term. After a {@link DataError} the term goes on, and {@link RefusedChangeFinder} finds the
 * entries at fault. If one must be undone, so must all that was decided after it: the writer loads its own state again, sets the job
 * aside or fails the request, and decides the other commands a second time. Nobody has heard of them yet, so nobody notices.
 */
public final class Writer {
    static final int MOST_UNCOMMITTED = 50_000;
    private static final long LONGEST_TICK_SECONDS = 5;

    private static final Logger LOG = LoggerFactory.getLogger(Writer.class);

    private final Store store;
    private final Site site;
    private final InstantSource clock;
    private final List<Observer> observers = new ArrayList<>();
    private final DataFaults faults = new DataFaults();
    private ClusterState view = new ClusterState();
    private @Nullable Term term;
    private long epoch;
    private boolean retired = true;
    private long revision;

    /** What the writer holds in memory from one load until a commit fails. */
    private static final class Term {
        /** The jobs that have been set aside in this term, whatever their comments say since. */
        final Set<Long> setAside = new HashSet<>();

        ClusterState state;
        long since;
        long lastTick;
        long revision;
        long nextJobId;
        Group open = new Group();
        boolean committing;
        boolean rollingBack;

        Term(ClusterState state, Store.Contents contents, long since) {
            this.state = state;
            this.since = since;
            lastTick = since;
            revision = contents.revision();
            nextJobId = contents.nextJobId();
        }
    }

    /** Commands that will be committed together. */
    private static final class Group {
        final List<Entry> entries = new ArrayList<>();
        /** Gives the faults for which the group was undone; none, if it is durable. */
        final Promise<List<RefusedChangeFinder.Fault>> outcome = Promise.promise();

        int commands;
        boolean renewsLease;
        List<RefusedChangeFinder.Fault> faults = List.of();

        boolean mustBeUndone() {
            return faults.stream().anyMatch(RefusedChangeFinder.Fault::mustBeUndone);
        }
    }

    private record Commit(Group group, Future<Void> outcome) {}

    public Writer(Store store, Site site, InstantSource clock) {
        this.store = store;
        this.site = site;
        this.clock = clock;
    }

    public void addObserver(Observer observer) {
        observers.add(observer);
    }

    /** The committed state. It stays readable while the database is away. */
    public ClusterState view() {
        return view;
    }

    public DataFaults faults() {
        return faults;
    }

    public Site site() {
        return site;
    }

    /** By the read view. */
    public Role role(Caller caller) {
        return site.role(view().server(), caller);
    }

    public long now() {
        return clock.instant().getEpochSecond();
    }

    public long epoch() {
        return epoch;
    }

    /** That of the last change in the read view. */
    public long revision() {
        return revision;
    }

    /** For a change that bypasses the writer: a server that has lost its lease must not write either. */
    public void requireWritable() {
        if (!isWritable()) {
            throw databaseAway();
        }
    }

    public boolean isWritable() {
        return term != null;
    }

    /** Whether it has had no term yet, or none since {@link #retire}. */
    public boolean isRetired() {
        return retired;
    }

    /** Since when this server has been at work without a break or a step of its clock; now, if it is not. */
    public long activeSince() {
        return term == null ? now() : term.since;
    }

    /** Call it once a second. */
    public void tick() {
        if (term != null) {
            term.since = Math.abs(now() - term.lastTick) > LONGEST_TICK_SECONDS ? now() : term.since;
            term.lastTick = now();
        }
    }

    /** Ends the term, if there is one, since another server may have taken over. */
    public void retire() {
        if (term != null) {
            abandon(term, databaseAway());
        }
        if (!retired) {
            retired = true;
            observers.forEach(Observer::retired);
        }
    }

    /** Loads the state and begins a term. Call it again whenever the writer is no longer writable. */
    public Future<Void> open() {
        return store.open()
                .map(contents -> {
                    ClusterState state = new ClusterState();
                    view = new ClusterState();
                    // They share only immutable records, and a million jobs take seconds in each.
                    Stream.of(state, view)
                            .parallel()
                            .forEach(each -> contents.changes().forEach(each::apply));
                    epoch = contents.epoch();
                    revision = contents.revision();
                    term = new Term(state, contents, now());
                    faults.loaded(view, contents.unreadable());
                    retired = false;
                    observers.forEach(Observer::reloaded);
                    return contents;
                })
                .mapEmpty();
    }

    /** Fails with the command's Refusal, or with UNAVAILABLE if its outcome is unknown. */
    public <R> Future<R> execute(Command<R> command) {
        Term current = term;
        if (current == null) {
            return Future.failedFuture(databaseAway());
        }
        Group group = current.open;
        if (group.entries.size() + group.commands >= MOST_UNCOMMITTED) {
            return Future.failedFuture(ErrorCode.UNAVAILABLE.because("the database is behind; try again"));
        }
        if (current.rollingBack) {
            group.commands++;
            return group.outcome.future().compose(undone -> execute(command));
        }
        Step step = new Step(current.state, site, now(), current.nextJobId);
        Future<R> reply = decide(command, step);
        if (reply.failed() && !step.entries().isEmpty()) {
            abandon(current, reply.cause());
            return Future.failedFuture(ErrorCode.INTERNAL.refusal());
        }
        current.nextJobId = step.nextJobId();
        List<Entry> entries = step.entries();
        group.entries.addAll(entries);
        group.commands++;
        // Even a refusal waits, since it may rest on changes that are not yet durable.
        Future<R> answer =
                group.outcome.future().compose(undone -> undone.isEmpty() ? reply : redo(command, entries, undone));
        flush(current);
        return answer;
    }

    /** Answers only when the database has confirmed this server's epoch, even if the command changes nothing. */
    public <R> Future<R> executeConfirmed(Command<R> command) {
        if (term != null) {
            term.open.renewsLease = true;
        }
        return execute(command);
    }

    /** Commits even if nothing has changed, which renews the lease and finds out whether the database is there. */
    public void renewLease() {
        if (term != null) {
            term.open.renewsLease = true;
            flush(term);
        }
    }

    private <R> Future<R> decide(Command<R> command, Step step) {
        try {
            R reply = command.decide(step);
            Consequences.follow(step);
            observers.forEach(observer -> observer.decided(step));
            return Future.succeededFuture(reply);
        } catch (RuntimeException e) {
            return Future.failedFuture(e);
        }
    }

    private <R> Future<R> redo(Command<R> command, List<Entry> entries, List<RefusedChangeFinder.Fault> undone) {
        return undone.stream()
                .filter(fault ->
                        fault.verdict() == RefusedChangeFinder.Verdict.REFUSED && entries.contains(fault.entry()))
                .findFirst()
                .map(fault -> Future.<R>failedFuture(
                        ErrorCode.BAD_VALUE.because("the database cannot store this change: " + fault.cause())))
                .orElseGet(() -> execute(command));
    }

    private void flush(Term current) {
        if (!current.committing) {
            follow(current, startCommit(current));
        }
    }

    private @Nullable Commit startCommit(Term current) {
        Group group = current.open;
        if (term != current || (group.commands == 0 && !group.renewsLease)) {
            return null;
        }
        current.open = new Group();
        current.committing = true;
        return new Commit(
                group,
                group.entries.isEmpty() && !group.renewsLease
                        ? Future.succeededFuture()
                        : commit(
                                current,
                                group,
                                new Store.Batch(epoch, current.revision, current.nextJobId, group.entries)));
    }

    /** Commits what can be stored of a group, unless one of its faults must be undone. Fails only in an outage. */
    private Future<Void> commit(Term current, Group group, Store.Batch batch) {
        return store.commit(batch).recover(failure -> {
            if (!(failure instanceof DataError) || term != current) {
                return Future.failedFuture(failure);
            }
            RefusedChangeFinder isolation = new RefusedChangeFinder(
                    part -> store.tryOut(batch.of(part)),
                    job -> SetAside.isMarked(job) || current.setAside.contains(job.id()));
            return isolation.search(batch.entries()).compose(found -> {
                group.faults = isolation.faults();
                return group.mustBeUndone()
                        ? Future.succeededFuture()
                        : store.commit(batch.of(isolation.storable())).compose(stored -> noteStaleJobs(batch, group));
            });
        });
    }

    /** It is done before anyone hears of the batch, so a mom keeps the end of a run until a restart could no longer repeat it. */
    private Future<Void> noteStaleJobs(Store.Batch batch, Group group) {
        List<Long> stale = group.faults.stream()
                .filter(fault -> fault.verdict() == RefusedChangeFinder.Verdict.UNSTORED)
                .flatMap(fault ->
                        fault.entry().change() instanceof Change.OfJob job ? Stream.of(job.id()) : Stream.empty())
                .toList();
        return stale.isEmpty() ? Future.succeededFuture() : store.commit(batch.thenNoting(stale));
    }

    private void rollBack(Term current, Group group) {
        List<RefusedChangeFinder.Fault> undone = group.faults.stream()
                .filter(RefusedChangeFinder.Fault::mustBeUndone)
                .toList();
        undone.forEach(fault -> LOG.error(
                "Undoing a change by {} that the database refuses: {}",
                fault.entry().actor(),
                fault.cause()));
        current.rollingBack = true;
        store.reload(epoch)
                .map(contents -> {
                    ClusterState state = new ClusterState();
                    Stream.concat(contents.changes().stream(), faults.unstored().stream())
                            .forEach(state::apply);
                    current.state = state;
                    current.nextJobId = contents.nextJobId();
                    return state;
                })
                .onFailure(failure -> abandon(current, failure))
                .onComplete(loaded -> {
                    if (term != current) {
                        group.outcome.fail(databaseAway());
                        return;
                    }
                    Group later = current.open;
                    current.open = new Group();
                    current.open.renewsLease = true;
                    current.rollingBack = false;
                    observers.forEach(Observer::rolledBack);
                    undone.forEach(fault -> setAside(current, fault));
                    group.outcome.complete(undone);
                    later.outcome.complete(undone);
                    current.committing = false;
                    flush(current);
                });
    }

    private void setAside(Term current, RefusedChangeFinder.Fault fault) {
        if (fault.verdict() == RefusedChangeFinder.Verdict.SET_ASIDE
                && fault.entry().change() instanceof Change.PutJob put) {
            String what = put.job()
                    .outcome()
                    .map(Outcome::exitStatus)
                    .map(status -> "its end with exit status " + status)
                    .orElse("its record");
            current.setAside.add(put.id());
            execute(new SetAside(put.id(), "the database refused " + what + ": " + fault.cause()));
        }
    }

    private void follow(Term current, @Nullable Commit commit) {
        if (commit == null) {
            return;
        }
        Group group = commit.group();
        commit.outcome().onComplete(result -> {
            if (result.failed()) {
                abandon(current, result.cause());
            }
            if (term != current) {
                group.outcome.fail(databaseAway());
                return;
            }
            if (group.mustBeUndone()) {
                rollBack(current, group);
                return;
            }
            current.revision += group.entries.size();
            revision = current.revision;
            // The database works on the next while this one is announced.
            Commit next = startCommit(current);
            announce(current, group);
            group.outcome.complete(List.of());
            if (Consequences.areDue(current.state)) {
                execute(nextSlice -> true);
            }
            current.committing = next != null;
            follow(current, next);
            flush(current);
        });
    }

    private void announce(Term current, Group group) {
        List<Entry> entries = group.entries;
        if (entries.isEmpty()) {
            return;
        }
        try {
            List<Committed> changes = entries.stream()
                    .map(entry -> Committed.applying(entry, view))
                    .toList();
            faults.committed(entries, group.faults, view);
            observers.forEach(observer -> observer.committed(changes));
        } catch (RuntimeException e) {
            // Someone has missed a change. A new term makes every mom and scheduler start from the whole truth.
            abandon(current, e);
        }
    }

    /** Memory may now differ from the database, so it is dropped. */
    private void abandon(Term current, Throwable cause) {
        if (term == current) {
            LOG.error("Dropping the state in memory, to load it again: {}", cause.toString(), cause);
            term = null;
            current.open.outcome.fail(databaseAway());
            observers.forEach(Observer::lapsed);
        }
    }

    public static Refusal databaseAway() {
        return ErrorCode.UNAVAILABLE.because("the server cannot reach its database; try again");
    }
}
