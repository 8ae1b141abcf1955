package org.partita.server.tree.wait;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.HashSet;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.RunId;
import org.partita.core.state.ClusterState;

/** One request that waits for jobs to finish. */
public final class PendingWait {
    /** The run that sent the request, if any. It gives up its resources while it waits. */
    final @Nullable RunId run;

    /** The jobs to wait for, or null to wait for that run's children. */
    final @Nullable Set<Long> named;

    final @Nullable String key;
    final Set<Long> unfinished;
    final Set<Long> failed = new TreeSet<>();
    final Set<Long> failedChildren = new HashSet<>();
    final Promise<Optional<Set<Long>>> answer = Promise.promise();

    /** Whether it is known which of the named jobs had finished before the wait began. */
    boolean isLookupDone;

    private @Nullable Job lastEnded;

    public PendingWait(@Nullable RunId run, @Nullable Set<Long> named, @Nullable String key) {
        if (run == null && named == null) {
            throw ErrorCode.INVALID_REQUEST.because("outside a job, name the jobs to wait for");
        }
        this.run = run;
        this.named = named;
        this.key = key;
        unfinished = new HashSet<>(Objects.requireNonNullElse(named, Set.of()));
    }

    /** Completes with the ids of the jobs that failed, or empty if the wait timed out or was abandoned first. */
    public Future<Optional<Set<Long>>> answer() {
        return answer.future();
    }

    /** Returns the awaited job that was most recently seen to have finished. */
    public Optional<Job> lastEnded() {
        return Optional.ofNullable(lastEnded);
    }

    /** Returns the jobs that the request still waits for. */
    Set<Long> awaited(ClusterState view) {
        return named == null ? view.childIndex().childrenOf(requireNonNull(run).job()) : unfinished;
    }

    void recordIfFinished(Job job) {
        job.outcome().ifPresent(outcome -> {
            lastEnded = job;
            if (unfinished.remove(job.id()) && !outcome.isSuccess()) {
                failed.add(job.id());
                if (run != null && !outcome.isDropped() && job.parentOrArrayId().equals(OptionalLong.of(run.job()))) {
                    failedChildren.add(job.id());
                }
            }
        });
    }

    /** Counts a subjob that was deleted before it started as failed. */
    void recordDeletedSubjob(long subjob) {
        if (unfinished.remove(subjob)) {
            failed.add(subjob);
        }
    }
}
