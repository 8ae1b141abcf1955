package org.partita.server.dashboard;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.ClusterState;
import org.partita.core.timer.Timers;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.server.dashboard.ClusterOverview.SmallJobStart;
import org.partita.server.job.command.HypotheticalSmallJob;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.link.SchedulerResponse;
import org.partita.server.state.writer.ReadView;

/**
 * Asks the schedulers when each queue could start a small job, and caches the answers. It words the reasons itself,
 * because a scheduler's may name jobs and users.
 */
final class QueueStartEstimates {
    private static final Duration SCHEDULER_TIMEOUT = Duration.ofSeconds(5);
    private static final Duration MAX_REFRESH_WAIT = Duration.ofMillis(400);
    private static final long CACHE_TTL_SECONDS = 60;

    private final ReadView readView;
    private final SchedulerRequests questions;
    private final Timers timers;
    private final RateLimitedTask<Map<String, SmallJobStart>> refreshes;
    private Map<String, SmallJobStart> cached = Map.of();
    private long cachedAt;

    QueueStartEstimates(ReadView readView, SchedulerRequests questions, Timers timers) {
        this.readView = readView;
        this.questions = questions;
        this.timers = timers;
        refreshes = new RateLimitedTask<>(timers, this::estimateAll);
    }

    /** Returns all queues except those of reservations. */
    static Stream<Queue> ordinaryQueues(ClusterState view) {
        return view.queues()
                .filter(queue -> view.reservations().ofQueue(queue.name()).isEmpty());
    }

    /**
     * Waits only briefly for new estimates. A forecast behind a long queue is slow, and then the cached one is used.
     */
    Future<Void> refresh() {
        Promise<Void> over = Promise.promise();
        Timers.TimerHandle deadline = timers.schedule(MAX_REFRESH_WAIT, over::tryComplete);
        refreshes
                .nextResult()
                .onComplete(done -> deadline.cancel())
                .onComplete(slots -> over.tryComplete(), over::tryFail);
        return over.future();
    }

    SmallJobStart of(Queue queue) {
        SmallJobStart start = readView.now() - cachedAt <= CACHE_TTL_SECONDS ? cached.get(queue.name()) : null;
        return start == null ? SmallJobStart.none("being worked out") : start;
    }

    private Future<Map<String, SmallJobStart>> estimateAll() {
        Map<String, SmallJobStart> found = new HashMap<>();
        return Future.all(ordinaryQueues(readView.view())
                        .map(queue ->
                                estimate(readView.view(), queue).onSuccess(start -> found.put(queue.name(), start)))
                        .toList())
                .map(all -> {
                    cached = found;
                    cachedAt = readView.now();
                    return found;
                });
    }

    private Future<SmallJobStart> estimate(ClusterState view, Queue queue) {
        Sched sched = view.schedOf(queue).orElse(null);
        if (!queue.isEnabled()) {
            return none("takes no new jobs");
        }
        if (!queue.isStarted()) {
            return none("stopped");
        }
        if (queue.is(Queue.Type.ROUTE)) {
            return none("routes to " + String.join(", ", queue.destinations(view.server())));
        }
        if (sched == null || !sched.isScheduling()) {
            return none(sched == null ? "has no scheduler" : "scheduling is off");
        }
        return HypotheticalSmallJob.forQueue(view, queue, readView.now())
                .map(job -> askScheduler(sched, job))
                .orElseGet(() -> none("a small job would be refused"));
    }

    private Future<SmallJobStart> askScheduler(Sched sched, Job job) {
        return questions
                .whyUnavailable(sched.name())
                .map(Future::<SchedulerResponse>succeededFuture)
                .orElseGet(
                        () -> questions.ask(sched.name(), new SchedulerQuestion.EstimateStart(job), SCHEDULER_TIMEOUT))
                .map(response -> response.replyAs(SchedulerReply.Explained.class)
                        .map(reply -> toEstimate(job, reply.forecast()))
                        .orElseGet(() -> SmallJobStart.none("its scheduler "
                                + (response instanceof SchedulerResponse.NoReply noReply
                                        ? noReply.text()
                                        : "cannot say"))));
    }

    private static SmallJobStart toEstimate(Job job, JobForecast forecast) {
        Long at = forecast.start().at();
        return new SmallJobStart(
                job.request().resources().amount(BuiltInResources.NCPUS),
                job.request().walltimeOrDefault(),
                at,
                at == null ? whyNone(forecast) : null);
    }

    private static String whyNone(JobForecast forecast) {
        if (forecast.reason() instanceof Reason.Never
                || forecast.nodes().stream()
                        .allMatch(nodes -> nodes.verdict() == JobForecast.NodeVerdict.UNAVAILABLE)) {
            return "no node can take a job";
        }
        return forecast.start().jobsWithoutWalltime().isEmpty() ? "unknown" : "after jobs that gave no walltime";
    }

    private static Future<SmallJobStart> none(String why) {
        return Future.succeededFuture(SmallJobStart.none(why));
    }
}
