package org.partita.server.rest.job;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.server.rest.http.Exchange;
import org.partita.server.writer.Committed;
import org.partita.server.writer.Observer;

/** Requests that wait for a job to finish. They hold no thread. */
public final class JobWaiters implements Observer {
    private final Vertx vertx;
    private final Map<Long, Set<Promise<Optional<Job>>>> byJob = new HashMap<>();

    public JobWaiters(Vertx vertx) {
        this.vertx = vertx;
    }

    /** Gives the finished job; or nothing, when the time is up or the reader has gone. */
    Future<Optional<Job>> await(long job, long seconds, Exchange exchange) {
        exchange.beginWait();
        Promise<Optional<Job>> waiter = Promise.promise();
        byJob.computeIfAbsent(job, id -> new LinkedHashSet<>()).add(waiter);
        long timer = vertx.setTimer(TimeUnit.SECONDS.toMillis(seconds), id -> waiter.tryComplete(Optional.empty()));
        exchange.context().addEndHandler(ended -> waiter.tryComplete(Optional.empty()));
        return waiter.future().andThen(done -> {
            vertx.cancelTimer(timer);
            byJob.computeIfPresent(job, (id, waiters) -> waiters.remove(waiter) && waiters.isEmpty() ? null : waiters);
        });
    }

    @Override
    public void committed(List<Committed> changes) {
        for (Committed change : changes) {
            change.jobAfter()
                    .filter(job -> job.state() instanceof JobState.Finished)
                    .ifPresent(job -> wake(job.id(), Optional.of(job)));
        }
    }

    @Override
    public void reloaded() {
        List.copyOf(byJob.keySet()).forEach(job -> wake(job, Optional.empty()));
    }

    private void wake(long job, Optional<Job> finished) {
        Set<Promise<Optional<Job>>> waiters = byJob.remove(job);
        if (waiters != null) {
            waiters.forEach(waiter -> waiter.tryComplete(finished));
        }
    }
}
