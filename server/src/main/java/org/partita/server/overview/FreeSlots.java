package org.partita.server.overview;

import io.vertx.core.Future;
import java.time.Duration;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.Heard;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.job.SmallJob;

/** Asks when a queue could start a small job. Its words are its own, since a scheduler's may name jobs and users. */
record FreeSlots(ClusterState view, SchedQuestions questions, long now) {
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    Future<Overview.Slot> of(Queue queue) {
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
        return SmallJob.in(view, queue, now)
                .map(job -> ask(sched, job))
                .orElseGet(() -> none("a small job would be refused"));
    }

    private Future<Overview.Slot> ask(Sched sched, Job job) {
        return questions
                .hindrance(sched.name())
                .map(Future::<Heard>succeededFuture)
                .orElseGet(() -> questions.ask(sched.name(), new Question.When(job), PATIENCE))
                .map(heard -> heard.as(Reply.Explained.class)
                        .map(reply -> slot(job, reply.forecast()))
                        .orElseGet(() -> Overview.Slot.none("its scheduler "
                                + (heard instanceof Heard.Silence silence ? silence.text() : "cannot say"))));
    }

    private static Overview.Slot slot(Job job, Forecast forecast) {
        Long at = forecast.start().at();
        return new Overview.Slot(
                job.request().resources().amount(BuiltIn.NCPUS),
                job.request().longestSeconds(),
                at,
                at == null ? whyNone(forecast) : null);
    }

    private static String whyNone(Forecast forecast) {
        if (forecast.reason() instanceof Reason.Never
                || forecast.nodes().stream().allMatch(nodes -> nodes.verdict() == Forecast.Verdict.UNAVAILABLE)) {
            return "no node can take a job";
        }
        return forecast.start().jobsWithoutWalltime().isEmpty() ? "unknown" : "after jobs that gave no walltime";
    }

    private static Future<Overview.Slot> none(String why) {
        return Future.succeededFuture(Overview.Slot.none(why));
    }
}
