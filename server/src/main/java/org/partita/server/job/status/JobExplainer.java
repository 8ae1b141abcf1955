package org.partita.server.job.status;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.partita.core.api.JobExplanation;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Run;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.SchedulerQuestion;
import org.partita.core.wire.SchedulerReply;
import org.partita.server.job.command.SubmitJob;
import org.partita.server.link.SchedulerRequests;
import org.partita.server.link.SchedulerResponse;
import org.partita.server.state.Transaction;
import org.partita.server.state.writer.ReadView;

/** Explains why a job waits, by combining what the server knows with its scheduler's forecast. */
public final class JobExplainer {

    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final ReadView readView;
    private final SchedulerRequests questions;
    private final JobComments comments;

    public JobExplainer(ReadView readView, SchedulerRequests questions, JobComments comments) {
        this.readView = readView;
        this.questions = questions;
        this.comments = comments;
    }

    /** Explains a job without submitting it. It refuses whatever a real submission would refuse. */
    public Future<JobExplanation> dryRun(SubmitJob submitJob) {
        return explain(
                submitJob.dryRun(Transaction.dryRun(readView.view(), readView.serverIdentity(), readView.now())));
    }

    /** The server's part is read at once, because the job's queue may be gone by the time the scheduler answers. */
    public Future<JobExplanation> explain(Job job) {
        ClusterState view = readView.view();
        boolean waits = job.isPending() || job.needsScheduling();
        Optional<String> partition = view.queue(job.queue())
                .filter(queue -> !queue.is(Queue.Type.ROUTE))
                .map(Queue::partition);
        Optional<Sched> serving = view.queue(job.queue()).flatMap(view::schedOf);
        // A run names the fairshare tree that it is charged to, which an automatic scheduler shares with the default
        // one.
        String sched = job.lastRun()
                .map(Run::sched)
                .filter(tree -> !waits && !serving.map(Sched::fairshareTreeName).equals(Optional.of(tree)))
                .or(() -> serving.map(Sched::name))
                .orElse(null);
        Reason serverReason = waits ? comments.serverSideReason(view, job).orElse(null) : null;
        String comment = comments.comment(view, job);
        Optional<Reservation> awaited =
                view.reservations().ofQueue(job.queue()).filter(reservation -> waits && !reservation.isRunning());
        Future<Optional<SchedulerResponse>> asked = waits && sched != null && awaited.isEmpty()
                ? questions
                        .ask(
                                sched,
                                new SchedulerQuestion.ExplainJob(view.job(job.id())
                                        .or(() -> view.job(JobIds.numberOf(job.id())))
                                        .orElse(job)),
                                TIMEOUT)
                        .map(Optional::of)
                : Future.succeededFuture(Optional.empty());
        return asked.map(heard -> {
            JobForecast forecast = heard.flatMap(answer -> answer.replyAs(SchedulerReply.Explained.class))
                    .map(SchedulerReply.Explained::forecast)
                    .orElse(null);
            Reason found = serverReason == null && forecast != null ? forecast.reason() : null;
            return new JobExplanation(
                    job.id() == JobIds.DRY_RUN_ID
                            ? null
                            : JobIds.format(job, view.server().name()),
                    readView.now(),
                    view.stateLetterOf(job),
                    job.queue(),
                    partition.orElse(null),
                    sched,
                    job.activeRun().map(run -> run.placement().lenders()).orElse(List.of()),
                    found == null ? comment : JobComments.waitingComment(job, found),
                    serverReason,
                    awaited.filter(Reservation::hasReservedNodes)
                            .map(reservation -> reservation.timetable().first().start())
                            .orElse(null),
                    forecast,
                    heard.flatMap(answer -> answer.failureMessage(requireNonNull(sched)))
                            .or(() -> awaited.filter(reservation -> !reservation.hasReservedNodes())
                                    .map(reservation -> "its reservation holds no nodes"))
                            .orElse(null));
        });
    }
}
