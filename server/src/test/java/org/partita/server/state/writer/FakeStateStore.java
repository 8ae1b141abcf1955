package org.partita.server.state.writer;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.MutableClusterState;
import org.partita.server.state.ChangeEntry;
import org.partita.server.state.JobPayload;

/** A connection to an in-memory database, whose commits a test can delay and fail. */
public final class FakeStateStore implements StateStore {
    private final Database database;
    private final List<Batch> batches = new ArrayList<>();
    private Promise<Void> inFlight;
    private Boolean accepted;
    private boolean commitsPaused;

    private static final class Database {
        final MutableClusterState stored = new MutableClusterState();
        final Map<Long, Job> jobs = new HashMap<>();
        final Map<Long, JobPayload> payloads = new HashMap<>();
        final Map<String, Long> byKey = new HashMap<>();
        final List<ChangeEntry> log = new ArrayList<>();
        Predicate<ChangeEntry> refuses = entry -> false;
        long epoch;
        long nextJobId;

        /** Returns the finished jobs that live jobs still list as dependencies. */
        Stream<Change> finishedDependencies() {
            return stored.jobs().stream()
                    .flatMap(job -> job.dependencies().named().stream())
                    .map(Dependency::job)
                    .distinct()
                    .filter(id -> stored.job(id).isEmpty())
                    .map(id -> jobs.containsKey(id) ? new Change.PutJob(jobs.get(id)) : new Change.RemoveJob(id));
        }

        boolean write(Batch batch) {
            if (batch.epoch() != epoch) {
                return false;
            }
            assertThat(batch.revision()).isEqualTo(log.size());
            log.addAll(batch.entries());
            nextJobId = batch.nextJobId();
            for (ChangeEntry entry : batch.entries()) {
                stored.apply(entry.change());
                if (entry.change() instanceof Change.PutJob put) {
                    jobs.put(put.job().id(), put.job());
                    payloads.computeIfAbsent(put.job().id(), id -> entry.payload());
                    Optional.ofNullable(entry.payload())
                            .map(JobPayload::idempotencyKey)
                            .ifPresent(key -> byKey.put(key, put.job().id()));
                } else if (entry.change() instanceof Change.RemoveJob remove) {
                    jobs.remove(remove.id());
                }
            }
            return true;
        }
    }

    public FakeStateStore() {
        this(new Database());
    }

    private FakeStateStore(Database database) {
        this.database = database;
    }

    public FakeStateStore anotherConnection() {
        FakeStateStore other = new FakeStateStore(database);
        other.commitsPaused = commitsPaused;
        return other;
    }

    @Override
    public Future<LoadedState> open() {
        return reload(++database.epoch);
    }

    @Override
    public Future<Void> trialCommit(Batch batch) {
        return batch.entries().stream().anyMatch(database.refuses)
                ? Future.failedFuture(new RejectedDataException("a planted fault"))
                : Future.succeededFuture();
    }

    /** From now on, a batch with a matching entry fails with a {@link RejectedDataException}. */
    public void rejectEntries(Predicate<ChangeEntry> test) {
        database.refuses = test;
    }

    @Override
    public Future<LoadedState> reload(long epoch) {
        return Future.succeededFuture(new LoadedState(
                epoch,
                database.log.size(),
                database.nextJobId,
                Stream.concat(database.stored.asChanges(), database.finishedDependencies())
                        .toList(),
                Map.of()));
    }

    @Override
    public Future<Void> commit(Batch batch) {
        batches.add(batch);
        inFlight = Promise.promise();
        accepted = null;
        Future<Void> result = inFlight.future();
        if (!commitsPaused) {
            finishCommit();
        }
        return result;
    }

    /** From now on, each commit waits for the test to finish it. */
    public void pauseCommits() {
        commitsPaused = true;
    }

    /** Finishes the commit in flight, and stops delaying commits. */
    public void resumeCommits() {
        commitsPaused = false;
        if (isCommitting()) {
            finishCommit();
        }
    }

    public boolean isCommitting() {
        return inFlight != null && !inFlight.future().isComplete();
    }

    /**
     * Writes the last batch to the database, if it is not there yet, without completing its commit. Returns whether its
     * epoch was current.
     */
    public boolean writeWithoutReply() {
        if (accepted == null) {
            accepted = database.write(batches.get(batches.size() - 1));
        }
        return accepted;
    }

    public void finishCommit() {
        Future<Void> trial = trialCommit(batches.get(batches.size() - 1));
        if (trial.failed()) {
            inFlight.fail(trial.cause());
        } else if (writeWithoutReply()) {
            inFlight.complete();
        } else {
            inFlight.fail("its epoch has passed");
        }
    }

    public void failCommit(boolean afterWriting) {
        if (afterWriting) {
            writeWithoutReply();
        }
        inFlight.fail("connection lost");
    }

    /** Returns the batches sent on this connection. */
    public List<Batch> batches() {
        return batches;
    }

    /** Returns the entries that the database has stored, from any connection. */
    public List<ChangeEntry> log() {
        return database.log;
    }

    public ClusterState stored() {
        return database.stored;
    }

    /** Returns the job as last stored, finished or not. */
    public Optional<Job> job(long id) {
        return Optional.ofNullable(database.jobs.get(id));
    }

    public Optional<Long> jobWithKey(String key) {
        return Optional.ofNullable(database.byKey.get(key));
    }

    public Optional<JobPayload> payload(long id) {
        return Optional.ofNullable(database.payloads.get(JobIds.numberOf(id)));
    }
}
