package org.partita.server.job.service;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.partita.core.cluster.Sched;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.core.timer.Timers;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.server.job.command.AutoRouteForecast;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.link.SchedulerResponse;
import org.partita.server.state.Transaction;
import org.partita.server.state.writer.ReadView;

/**
 * Implements auto_route: asks the schedulers when each could start a job that names no queue. Submissions are handled
 * one at a time, so that each answer accounts for the jobs before it. A submission that times out continues with the
 * answers that it has.
 */
public final class AutoRouter {
    /** The timeout covers both a submission's wait in the queue and the schedulers' answers. */
    private static final Duration TIMEOUT = Duration.ofMillis(300);

    private static final Duration MIN_TIME_TO_ASK = Duration.ofMillis(20);

    private final ReadView readView;
    private final SchedulerRequests questions;
    private final Timers timers;
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private boolean busy;
    private boolean dispatching;

    public AutoRouter(ReadView readView, SchedulerRequests questions, Timers timers) {
        this.readView = readView;
        this.questions = questions;
        this.timers = timers;
    }

    /**
     * Passes a submission to the next step, together with the schedulers' answers. Later submissions wait until that
     * step has completed.
     */
    public <R> Future<R> route(SubmitJob submitJob, Function<SubmitJob, Future<R>> next) {
        List<Job> choices = choices(submitJob);
        if (choices.size() < 2) {
            return next.apply(submitJob);
        }
        QueuedSubmission<R> queuedSubmission = new QueuedSubmission<>(submitJob, choices, next);
        waiting.add(queuedSubmission);
        dispatchNext();
        return queuedSubmission.outcome.future();
    }

    /** A submission that waits to ask the schedulers. */
    private final class QueuedSubmission<R> implements Runnable {
        final Promise<R> outcome = Promise.promise();
        private final SubmitJob submitJob;
        private final List<Job> choices;
        private final Function<SubmitJob, Future<R>> next;
        private final Timers.TimerHandle deadline;

        QueuedSubmission(SubmitJob submitJob, List<Job> choices, Function<SubmitJob, Future<R>> next) {
            this.submitJob = submitJob;
            this.choices = choices;
            this.next = next;
            deadline = timers.schedule(TIMEOUT, () -> {
                waiting.remove(this);
                proceed(Duration.ZERO);
            });
        }

        @Override
        public void run() {
            Duration left = deadline.remaining();
            deadline.cancel();
            busy = true;
            proceed(left).onComplete(done -> {
                busy = false;
                dispatchNext();
            });
        }

        private Future<R> proceed(Duration timeout) {
            return ask(choices, timeout)
                    .map(submitJob::withForecasts)
                    .compose(next)
                    .onComplete(outcome);
        }
    }

    /** Uses a loop and not recursion, because a submission can complete within the call that starts it. */
    private void dispatchNext() {
        if (dispatching) {
            return;
        }
        dispatching = true;
        try {
            while (!busy && !waiting.isEmpty()) {
                Runnable turn = waiting.iterator().next();
                waiting.remove(turn);
                turn.run();
            }
        } finally {
            dispatching = false;
        }
    }

    private List<Job> choices(SubmitJob submitJob) {
        if (!readView.view().server().automationSettings().isAutoRouteEnabled()) {
            return List.of();
        }
        try {
            return submitJob.autoRouteCandidates(
                    Transaction.dryRun(readView.view(), readView.serverIdentity(), readView.now()));
        } catch (Refusal refusedAgainLater) {
            return List.of();
        }
    }

    private Future<Map<String, AutoRouteForecast>> ask(List<Job> choices, Duration timeout) {
        ClusterState view = readView.view();
        Map<String, AutoRouteForecast> prospects = new HashMap<>();
        List<Future<SchedulerResponse>> answers = new ArrayList<>();
        for (Job job : choices) {
            view.queue(job.queue())
                    .flatMap(view::schedOf)
                    .ifPresent(sched -> answers.add(ask(sched, job, timeout)
                            .onSuccess(schedulerResponse -> prospect(sched, schedulerResponse)
                                    .ifPresent(found -> prospects.put(job.queue(), found)))));
        }
        return Future.all(answers).map(prospects);
    }

    private Future<SchedulerResponse> ask(Sched sched, Job job, Duration timeout) {
        return questions
                .whyUnavailable(sched.name())
                .or(() -> Optional.of(SchedulerResponse.NoReply.TIMED_OUT)
                        .filter(late -> timeout.compareTo(MIN_TIME_TO_ASK) < 0))
                .map(Future::<SchedulerResponse>succeededFuture)
                .orElseGet(() -> questions.ask(sched.name(), new SchedulerQuestion.EstimateStart(job), timeout));
    }

    /** An automatic scheduler that is not connected is about to be, so it does not count as down. */
    private static Optional<AutoRouteForecast> prospect(Sched sched, SchedulerResponse schedulerResponse) {
        if (schedulerResponse == SchedulerResponse.NoReply.DOWN && !sched.isAutomatic()) {
            return Optional.of(AutoRouteForecast.NoStart.SCHEDULER_DOWN);
        }
        return schedulerResponse
                .replyAs(SchedulerReply.Explained.class)
                .map(SchedulerReply.Explained::forecast)
                .map(forecast -> forecast.reason() instanceof Reason.Never
                        ? AutoRouteForecast.NoStart.NEVER_FITS
                        : new AutoRouteForecast.StartsAt(
                                Objects.requireNonNullElse(forecast.start().at(), Long.MAX_VALUE)));
    }
}
