package org.partita.server.state.writer;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.JobOutcome;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.MutableClusterState;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.ServerIdentity;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The single writer of the server's state. It runs commands one at a time against the live state, and makes their
 * changes durable by group commit. All of it runs on one thread.
 *
 * <p>A command's changes are applied to the live state at once and join the open group. Only one commit is in flight at
 * a time, and everything decided meanwhile goes into the next. When a commit succeeds, the next one starts, the read
 * view is updated, the observers are told, and only then are the commands answered. Nothing is answered or announced
 * before it is durable.
 *
 * <p>After a database outage the writer drops its live state, and must acquire the lease again. After a
 * {@link RejectedDataException} it keeps the lease, and {@link RefusedChangeFinder} finds the entries at fault. If one must be
 * rolled back, so must everything decided after it: the writer reloads its live state, sets the job aside or fails the
 * request, and retries the other commands. Those have not been answered yet, so their callers notice nothing.
 */
public final class Writer implements ReadView {
    static final int MAX_UNCOMMITTED = 50_000;
    private static final long MAX_TICK_GAP_SECONDS = 5;

    private static final Logger LOG = LoggerFactory.getLogger(Writer.class);

    private final StateStore store;
    private final ServerIdentity serverIdentity;
    private final InstantSource clock;
    private final WriterRules rules;
    private final List<WriterObserver> observers = new ArrayList<>();
    private final DataFaultTracker faults = new DataFaultTracker();
    private MutableClusterState view = new MutableClusterState();
    private @Nullable LeaseState lease;
    private long epoch;
    private boolean steppedDown = true;
    private long revision;

    /** What the writer keeps in memory from acquiring the lease until a commit fails. */
    private static final class LeaseState {
        /** The jobs that have been set aside under this lease, even if their remarks have changed since. */
        final Set<Long> setAside = new HashSet<>();

        MutableClusterState state;
        long activeSince;
        long lastTick;
        long revision;
        long nextJobId;
        CommitGroup openGroup = new CommitGroup();
        boolean committing;
        boolean rollingBack;

        LeaseState(MutableClusterState state, StateStore.LoadedState loadedState, long activeSince) {
            this.state = state;
            this.activeSince = activeSince;
            lastTick = activeSince;
            revision = loadedState.revision();
            nextJobId = loadedState.nextJobId();
        }
    }

    /** Commands that will be committed together. */
    private static final class CommitGroup {
        final List<ChangeEntry> entries = new ArrayList<>();
        /** Completes with the faults for which the group was rolled back, or with an empty list once it is durable. */
        final Promise<List<RefusedChangeFinder.Fault>> outcome = Promise.promise();

        int commands;
        boolean renewsLease;
        List<RefusedChangeFinder.Fault> faults = List.of();

        boolean mustBeUndone() {
            return faults.stream().anyMatch(RefusedChangeFinder.Fault::mustBeUndone);
        }
    }

    private record InFlightCommit(CommitGroup group, Future<Void> outcome) {}

    public Writer(StateStore store, ServerIdentity serverIdentity, InstantSource clock, WriterRules rules) {
        this.store = store;
        this.serverIdentity = serverIdentity;
        this.clock = clock;
        this.rules = rules;
    }

    public void addObserver(WriterObserver observer) {
        observers.add(observer);
    }

    @Override
    public ClusterState view() {
        return view;
    }

    public DataFaultTracker faults() {
        return faults;
    }

    @Override
    public ServerIdentity serverIdentity() {
        return serverIdentity;
    }

    @Override
    public long now() {
        return clock.instant().getEpochSecond();
    }

    @Override
    public long epoch() {
        return epoch;
    }

    @Override
    public long revision() {
        return revision;
    }

    @Override
    public void requireWritable() {
        if (!isWritable()) {
            throw databaseUnavailable();
        }
    }

    @Override
    public boolean isWritable() {
        return lease != null;
    }

    /** Whether the writer has never held the lease, or has not held it since {@link #stepDown}. */
    public boolean hasSteppedDown() {
        return steppedDown;
    }

    @Override
    public long activeSince() {
        return lease == null ? now() : lease.activeSince;
    }

    /** Detects pauses and clock steps. Call this once a second. */
    public void tick() {
        if (lease != null) {
            lease.activeSince = Math.abs(now() - lease.lastTick) > MAX_TICK_GAP_SECONDS ? now() : lease.activeSince;
            lease.lastTick = now();
        }
    }

    /** Stops writing and tells the observers, because another server may have taken over. */
    public void stepDown() {
        if (lease != null) {
            dropLiveState(lease, databaseUnavailable());
        }
        if (!steppedDown) {
            steppedDown = true;
            observers.forEach(WriterObserver::onStepDown);
        }
    }

    /** Acquires the lease and loads the state. Call this again whenever the writer is no longer writable. */
    public Future<Void> open() {
        return store.open()
                .map(loadedState -> {
                    MutableClusterState state = new MutableClusterState();
                    view = new MutableClusterState();
                    // The two copies load in parallel: they share only immutable records, and a million jobs take
                    // seconds in each.
                    Stream.of(state, view)
                            .parallel()
                            .forEach(each -> loadedState.changes().forEach(each::apply));
                    epoch = loadedState.epoch();
                    revision = loadedState.revision();
                    lease = new LeaseState(state, loadedState, now());
                    faults.onLoaded(view, loadedState.unreadable());
                    steppedDown = false;
                    observers.forEach(WriterObserver::onReloaded);
                    return loadedState;
                })
                .mapEmpty();
    }

    /**
     * Runs a command, and completes once its changes are durable. Fails with the command's {@code Refusal}, or with
     * UNAVAILABLE if the outcome is unknown.
     */
    public <R> Future<R> execute(StateCommand<R> command) {
        LeaseState current = lease;
        if (current == null) {
            return Future.failedFuture(databaseUnavailable());
        }
        CommitGroup group = current.openGroup;
        if (group.entries.size() + group.commands >= MAX_UNCOMMITTED) {
            return Future.failedFuture(ErrorCode.UNAVAILABLE.because("the database is behind; try again"));
        }
        if (current.rollingBack) {
            group.commands++;
            return group.outcome.future().compose(undone -> execute(command));
        }
        Transaction transaction =
                new Transaction(current.state, rules.derivers(), serverIdentity, now(), current.nextJobId);
        Future<R> reply = decide(command, transaction);
        if (reply.failed() && !transaction.entries().isEmpty()) {
            dropLiveState(current, reply.cause());
            return Future.failedFuture(ErrorCode.INTERNAL.refusal());
        }
        current.nextJobId = transaction.nextJobId();
        List<ChangeEntry> entries = transaction.entries();
        group.entries.addAll(entries);
        group.commands++;
        // Even a refusal waits for the commit, because it may depend on changes that are not yet durable.
        Future<R> answer = group.outcome
                .future()
                .compose(undone -> undone.isEmpty() ? reply : failOrRetry(command, entries, undone));
        flush(current);
        return answer;
    }

    /** Answers only when the database has confirmed this server's epoch, even if the command changes nothing. */
    public <R> Future<R> executeConfirmed(StateCommand<R> command) {
        if (lease != null) {
            lease.openGroup.renewsLease = true;
        }
        return execute(command);
    }

    /** Commits even if nothing has changed, which renews the lease and checks that the database is reachable. */
    public void renewLease() {
        if (lease != null) {
            lease.openGroup.renewsLease = true;
            flush(lease);
        }
    }

    private <R> Future<R> decide(StateCommand<R> command, Transaction transaction) {
        try {
            R reply = command.decide(transaction);
            rules.applyConsequences().accept(transaction);
            observers.forEach(observer -> observer.onDecided(transaction));
            return Future.succeededFuture(reply);
        } catch (RuntimeException e) {
            return Future.failedFuture(e);
        }
    }

    private <R> Future<R> failOrRetry(
            StateCommand<R> command, List<ChangeEntry> entries, List<RefusedChangeFinder.Fault> undone) {
        return undone.stream()
                .filter(fault -> fault.disposition() == RefusedChangeFinder.Disposition.REFUSED
                        && entries.contains(fault.entry()))
                .findFirst()
                .map(fault -> Future.<R>failedFuture(
                        ErrorCode.BAD_VALUE.because("the database cannot store this change: " + fault.cause())))
                .orElseGet(() -> execute(command));
    }

    private void flush(LeaseState current) {
        if (!current.committing) {
            handleCommitResult(current, startCommit(current));
        }
    }

    private @Nullable InFlightCommit startCommit(LeaseState current) {
        CommitGroup group = current.openGroup;
        if (lease != current || (group.commands == 0 && !group.renewsLease)) {
            return null;
        }
        current.openGroup = new CommitGroup();
        current.committing = true;
        return new InFlightCommit(
                group,
                group.entries.isEmpty() && !group.renewsLease
                        ? Future.succeededFuture()
                        : commit(
                                current,
                                group,
                                new StateStore.Batch(epoch, current.revision, current.nextJobId, group.entries)));
    }

    /**
     * Commits as much of a group as can be stored, unless one of its faults requires a rollback. Fails only in an
     * outage.
     */
    private Future<Void> commit(LeaseState current, CommitGroup group, StateStore.Batch batch) {
        return store.commit(batch).recover(failure -> {
            if (!(failure instanceof RejectedDataException) || lease != current) {
                return Future.failedFuture(failure);
            }
            RefusedChangeFinder finder = new RefusedChangeFinder(
                    part -> store.trialCommit(batch.withEntries(part)),
                    job -> job.isSetAside() || current.setAside.contains(job.id()));
            return finder.bisect(batch.entries()).compose(found -> {
                group.faults = finder.faults();
                return group.mustBeUndone()
                        ? Future.succeededFuture()
                        : store.commit(batch.withEntries(finder.storable()))
                                .compose(stored -> markStaleJobs(batch, group));
            });
        });
    }

    /**
     * Marks the jobs whose changes could not be stored. This happens before the batch is announced, so a mom keeps a
     * run's end until a server restart could no longer repeat the run.
     */
    private Future<Void> markStaleJobs(StateStore.Batch batch, CommitGroup group) {
        List<Long> stale = group.faults.stream()
                .filter(fault -> fault.disposition() == RefusedChangeFinder.Disposition.UNSTORED)
                .flatMap(fault ->
                        fault.entry().change() instanceof Change.OfJob job ? Stream.of(job.id()) : Stream.empty())
                .toList();
        return stale.isEmpty() ? Future.succeededFuture() : store.commit(batch.followUpForStaleJobs(stale));
    }

    private void rollBack(LeaseState current, CommitGroup group) {
        List<RefusedChangeFinder.Fault> undone = group.faults.stream()
                .filter(RefusedChangeFinder.Fault::mustBeUndone)
                .toList();
        undone.forEach(fault -> LOG.error(
                "Undoing a change by {} that the database refuses: {}",
                fault.entry().actor().text(),
                fault.cause()));
        current.rollingBack = true;
        store.reload(epoch)
                .map(loadedState -> {
                    MutableClusterState state = new MutableClusterState();
                    Stream.concat(loadedState.changes().stream(), faults.unstored().stream())
                            .forEach(state::apply);
                    current.state = state;
                    current.nextJobId = loadedState.nextJobId();
                    return state;
                })
                .onFailure(failure -> dropLiveState(current, failure))
                .onComplete(loaded -> {
                    if (lease != current) {
                        group.outcome.fail(databaseUnavailable());
                        return;
                    }
                    CommitGroup later = current.openGroup;
                    current.openGroup = new CommitGroup();
                    current.openGroup.renewsLease = true;
                    current.rollingBack = false;
                    observers.forEach(WriterObserver::onRolledBack);
                    undone.forEach(fault -> setAside(current, fault));
                    group.outcome.complete(undone);
                    later.outcome.complete(undone);
                    current.committing = false;
                    flush(current);
                });
    }

    private void setAside(LeaseState current, RefusedChangeFinder.Fault fault) {
        if (fault.disposition() == RefusedChangeFinder.Disposition.SET_ASIDE
                && fault.entry().change() instanceof Change.PutJob put) {
            String what = put.job()
                    .outcome()
                    .map(JobOutcome::exitStatus)
                    .map(status -> "its end with exit status " + status)
                    .orElse("its record");
            current.setAside.add(put.id());
            execute(rules.setAside().apply(put.id(), "the database refused " + what + ": " + fault.cause()));
        }
    }

    private void handleCommitResult(LeaseState current, @Nullable InFlightCommit commit) {
        if (commit == null) {
            return;
        }
        CommitGroup group = commit.group();
        commit.outcome().onComplete(result -> {
            if (result.failed()) {
                dropLiveState(current, result.cause());
            }
            if (lease != current) {
                group.outcome.fail(databaseUnavailable());
                return;
            }
            if (group.mustBeUndone()) {
                rollBack(current, group);
                return;
            }
            current.revision += group.entries.size();
            revision = current.revision;
            // The database works on the next group while this one is announced.
            InFlightCommit next = startCommit(current);
            publish(current, group);
            group.outcome.complete(List.of());
            if (rules.hasConsequences().test(current.state)) {
                execute(nextSlice -> true);
            }
            current.committing = next != null;
            handleCommitResult(current, next);
            flush(current);
        });
    }

    private void publish(LeaseState current, CommitGroup group) {
        List<ChangeEntry> entries = group.entries;
        if (entries.isEmpty()) {
            return;
        }
        try {
            List<CommittedChange> changes = entries.stream()
                    .map(entry -> CommittedChange.applyToView(entry, view))
                    .toList();
            faults.onCommitted(entries, group.faults, view);
            observers.forEach(observer -> observer.onCommitted(changes));
        } catch (RuntimeException e) {
            // An observer has missed a change. Reloading under a new epoch makes every mom and scheduler resynchronise
            // from the full state.
            dropLiveState(current, e);
        }
    }

    /** Drops the live state, because it may now differ from the database. */
    private void dropLiveState(LeaseState current, Throwable cause) {
        if (lease == current) {
            LOG.error("Dropping the state in memory, to load it again: {}", cause.toString(), cause);
            lease = null;
            current.openGroup.outcome.fail(databaseUnavailable());
            observers.forEach(WriterObserver::onLeaseLost);
        }
    }

    public static Refusal databaseUnavailable() {
        return ErrorCode.UNAVAILABLE.because("the server cannot reach its database; try again");
    }
}
