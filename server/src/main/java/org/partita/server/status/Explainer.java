package org.partita.server.status;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.partita.core.api.Explanation;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.Run;
import org.partita.core.reservation.Reservation;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.Heard;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Submit;
import org.partita.server.writer.Writer;

/** Joins what the server knows of a job's wait to its scheduler's forecast. */
public final class Explainer {

    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Writer writer;
    private final SchedQuestions questions;
    private final JobComments comments;

    public Explainer(Writer writer, SchedQuestions questions, JobComments comments) {
        this.writer = writer;
        this.questions = questions;
        this.comments = comments;
    }

    /** Refuses what a real submission would be refused for. */
    public Future<Explanation> dryRun(Submit submit) {
        return explain(submit.rehearse(new Step(writer.view(), writer.site(), writer.now(), JobIds.TRIAL)));
    }

    /** The job's own part is read at once, since its queue may be gone by the time the scheduler answers. */
    public Future<Explanation> explain(Job job) {
        ClusterState view = writer.view();
        boolean waits = job.isPending() || job.awaitsRoom();
        Optional<String> partition = view.queue(job.queue())
                .filter(queue -> !queue.is(Queue.Type.ROUTE))
                .map(Queue::partition);
        Optional<Sched> serving = view.queue(job.queue()).flatMap(view::schedOf);
        // A run names the tree that it is charged to, which a deputy shares.
        String sched = job.lastRun()
                .map(Run::sched)
                .filter(tree -> !waits && !serving.map(Sched::tree).equals(Optional.of(tree)))
                .or(() -> serving.map(Sched::name))
                .orElse(null);
        Reason standstill = waits ? comments.standstill(view, job).orElse(null) : null;
        String comment = comments.comment(view, job);
        Optional<Reservation> awaited =
                view.reservations().ofQueue(job.queue()).filter(reservation -> waits && !reservation.isRunning());
        Future<Optional<Heard>> asked = waits && sched != null && awaited.isEmpty()
                ? questions
                        .ask(
                                sched,
                                new Question.Why(view.job(job.id())
                                        .or(() -> view.job(JobIds.numberOf(job.id())))
                                        .orElse(job)),
                                PATIENCE)
                        .map(Optional::of)
                : Future.succeededFuture(Optional.empty());
        return asked.map(heard -> {
            Forecast forecast = heard.flatMap(answer -> answer.as(Reply.Explained.class))
                    .map(Reply.Explained::forecast)
                    .orElse(null);
            Reason found = standstill == null && forecast != null ? forecast.reason() : null;
            return new Explanation(
                    job.id() == JobIds.TRIAL
                            ? null
                            : JobIds.format(job, view.server().name()),
                    writer.now(),
                    view.letterOf(job),
                    job.queue(),
                    partition.orElse(null),
                    sched,
                    job.activeRun().map(run -> run.placement().lenders()).orElse(List.of()),
                    found == null ? comment : JobComments.waiting(job, found),
                    standstill,
                    awaited.filter(Reservation::holdsNodes)
                            .map(reservation -> reservation.timetable().first().start())
                            .orElse(null),
                    forecast,
                    heard.flatMap(answer -> answer.excuse(requireNonNull(sched)))
                            .or(() -> awaited.filter(reservation -> !reservation.holdsNodes())
                                    .map(reservation -> "its reservation holds no nodes"))
                            .orElse(null));
        });
    }
}
