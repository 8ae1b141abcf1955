package org.partita.server.tree;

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
public final class OpenWait {
    /** The run that asks, which gives its resources back meanwhile. */
    final @Nullable RunId run;

    /** Absent if it waits for that run's children. */
    final @Nullable Set<Long> named;

    final @Nullable String key;
    final Set<Long> open;
    final Set<Long> failed = new TreeSet<>();
    final Set<Long> failedChildren = new HashSet<>();
    final Promise<Optional<Set<Long>>> answer = Promise.promise();

    /** Whether it is known which of the named jobs had finished before it began. */
    boolean informed;

    private @Nullable Job lastEnded;

    public OpenWait(@Nullable RunId run, @Nullable Set<Long> named, @Nullable String key) {
        if (run == null && named == null) {
            throw ErrorCode.INVALID_REQUEST.because("outside a job, name the jobs to wait for");
        }
        this.run = run;
        this.named = named;
        this.key = key;
        open = new HashSet<>(Objects.requireNonNullElse(named, Set.of()));
    }

    /** The jobs that failed; or nothing, if it was given up first. */
    public Future<Optional<Set<Long>>> answer() {
        return answer.future();
    }

    /** The last of its jobs that it has seen finished. */
    public Optional<Job> lastEnded() {
        return Optional.ofNullable(lastEnded);
    }

    /** What it still waits for. */
    Set<Long> awaited(ClusterState view) {
        return named == null ? view.kin().membersOf(requireNonNull(run).job()) : open;
    }

    /** Takes in a job, if it has finished. */
    void heard(Job job) {
        job.outcome().ifPresent(outcome -> {
            lastEnded = job;
            if (open.remove(job.id()) && !outcome.isSuccess()) {
                failed.add(job.id());
                if (run != null && !outcome.isDropped() && job.head().equals(OptionalLong.of(run.job()))) {
                    failedChildren.add(job.id());
                }
            }
        });
    }

    /** For a subjob that was deleted before it started. */
    void skipped(long subjob) {
        if (open.remove(subjob)) {
            failed.add(subjob);
        }
    }
}
