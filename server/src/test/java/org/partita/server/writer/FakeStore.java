package org.partita.server.writer;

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
import org.partita.server.machine.Entry;
import org.partita.server.machine.Payload;

/** A connection to a database in memory, whose commits a test can hold up and fail. */
public final class FakeStore implements Store {
    private final Database database;
    private final List<Batch> batches = new ArrayList<>();
    private Promise<Void> underWay;
    private Boolean accepted;
    private boolean slow;

    private static final class Database {
        final ClusterState stored = new ClusterState();
        final Map<Long, Job> jobs = new HashMap<>();
        final Map<Long, Payload> payloads = new HashMap<>();
        final Map<String, Long> byKey = new HashMap<>();
        final List<Entry> log = new ArrayList<>();
        Predicate<Entry> refuses = entry -> false;
        long epoch;
        long nextJobId;

        /** The jobs that have ended, and that live ones still list as dependencies. */
        Stream<Change> awaited() {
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
            for (Entry entry : batch.entries()) {
                stored.apply(entry.change());
                if (entry.change() instanceof Change.PutJob put) {
                    jobs.put(put.job().id(), put.job());
                    payloads.computeIfAbsent(put.job().id(), id -> entry.payload());
                    Optional.ofNullable(entry.payload())
                            .map(Payload::idempotencyKey)
                            .ifPresent(key -> byKey.put(key, put.job().id()));
                } else if (entry.change() instanceof Change.RemoveJob remove) {
                    jobs.remove(remove.id());
                }
            }
            return true;
        }
    }

    public FakeStore() {
        this(new Database());
    }

    private FakeStore(Database database) {
        this.database = database;
    }

    public FakeStore anotherConnection() {
        FakeStore other = new FakeStore(database);
        other.slow = slow;
        return other;
    }

    @Override
    public Future<Contents> open() {
        return reload(++database.epoch);
    }

    @Override
    public Future<Void> tryOut(Batch batch) {
        return batch.entries().stream().anyMatch(database.refuses)
                ? Future.failedFuture(new DataError("a planted fault"))
                : Future.succeededFuture();
    }

    /** From now on, a batch that has such an entry is a data error. */
    public void refuse(Predicate<Entry> test) {
        database.refuses = test;
    }

    @Override
    public Future<Contents> reload(long epoch) {
        return Future.succeededFuture(new Contents(
                epoch,
                database.log.size(),
                database.nextJobId,
                Stream.concat(database.stored.asChanges(), database.awaited()).toList(),
                Map.of()));
    }

    @Override
    public Future<Void> commit(Batch batch) {
        batches.add(batch);
        underWay = Promise.promise();
        accepted = null;
        Future<Void> result = underWay.future();
        if (!slow) {
            finishCommit();
        }
        return result;
    }

    /** From now on, each commit waits for the test to end it. */
    public void beSlow() {
        slow = true;
    }

    /** Ends the commit that is under way, and holds up no more. */
    public void beQuick() {
        slow = false;
        if (isCommitting()) {
            finishCommit();
        }
    }

    public boolean isCommitting() {
        return underWay != null && !underWay.future().isComplete();
    }

    /** The last commit reaches the database, if it has not yet, and gets no answer. Returns whether its epoch was current. */
    public boolean land() {
        if (accepted == null) {
            accepted = database.write(batches.get(batches.size() - 1));
        }
        return accepted;
    }

    public void finishCommit() {
        Future<Void> trial = tryOut(batches.get(batches.size() - 1));
        if (trial.failed()) {
            underWay.fail(trial.cause());
        } else if (land()) {
            underWay.complete();
        } else {
            underWay.fail("its epoch has passed");
        }
    }

    public void failCommit(boolean afterWriting) {
        if (afterWriting) {
            land();
        }
        underWay.fail("connection lost");
    }

    /** What was sent on this connection. */
    public List<Batch> batches() {
        return batches;
    }

    /** What the database has taken, from any connection. */
    public List<Entry> log() {
        return database.log;
    }

    public ClusterState stored() {
        return database.stored;
    }

    /** The job as last stored, finished or not. */
    public Optional<Job> job(long id) {
        return Optional.ofNullable(database.jobs.get(id));
    }

    public Optional<Long> jobWithKey(String key) {
        return Optional.ofNullable(database.byKey.get(key));
    }

    public Optional<Payload> payload(long id) {
        return Optional.ofNullable(database.payloads.get(JobIds.numberOf(id)));
    }
}
