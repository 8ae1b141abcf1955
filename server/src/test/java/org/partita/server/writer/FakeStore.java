package org.partita.server.writer;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Payload;

/** A store in memory, whose commits a test can hold up and fail. */
public final class FakeStore implements Store {
    private final ClusterState stored = new ClusterState();
    private final Map<Long, Job> jobs = new HashMap<>();
    private final Map<Long, Payload> payloads = new HashMap<>();
    private final List<Batch> batches = new ArrayList<>();
    private Promise<Void> underWay;
    private boolean slow;
    private long epoch;
    private long revision;
    private long nextJobId;

    @Override
    public Future<Contents> open() {
        return Future.succeededFuture(
                new Contents(++epoch, revision, nextJobId, stored.asChanges().toList()));
    }

    @Override
    public Future<Void> commit(Batch batch) {
        batches.add(batch);
        underWay = Promise.promise();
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
        finishCommit();
    }

    public void finishCommit() {
        write();
        underWay.complete();
    }

    public void failCommit(boolean afterWriting) {
        if (afterWriting) {
            write();
        }
        underWay.fail("connection lost");
    }

    public List<Batch> batches() {
        return batches;
    }

    /** The job as last stored, finished or not. */
    public Optional<Job> job(long id) {
        return Optional.ofNullable(jobs.get(id));
    }

    public Optional<Payload> payload(long id) {
        return Optional.ofNullable(payloads.get(JobIds.numberOf(id)));
    }

    private void write() {
        Batch batch = batches.get(batches.size() - 1);
        assertThat(batch.revision()).isEqualTo(revision);
        assertThat(batch.epoch()).isEqualTo(epoch);
        revision += batch.entries().size();
        nextJobId = batch.nextJobId();
        for (Entry entry : batch.entries()) {
            stored.apply(entry.change());
            if (entry.change() instanceof Change.PutJob put) {
                jobs.put(put.job().id(), put.job());
                payloads.computeIfAbsent(put.job().id(), id -> entry.payload());
            } else if (entry.change() instanceof Change.RemoveJob remove) {
                jobs.remove(remove.id());
            }
        }
    }
}
