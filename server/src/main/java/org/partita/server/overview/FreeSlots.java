package org.partita.server.overview;

import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.explain.Forecast;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.Alarms;
import org.partita.server.link.Heard;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.job.SmallJob;
import org.partita.server.writer.Writer;

/** Asks when a queue could start a small job. Its words are its own, since a scheduler's may name jobs and users. */
final class FreeSlots {
    private static final Duration PATIENCE = Duration.ofSeconds(5);
    private static final Duration LONGEST_WAIT = Duration.ofMillis(400);
    private static final long GOOD_FOR_SECONDS = 60;

    private final Writer writer;
    private final SchedQuestions questions;
    private final Alarms alarms;
    private final Paced<Map<String, Overview.Slot>> rounds;
    private Map<String, Overview.Slot> known = Map.of();
    private long knownAt;

    FreeSlots(Writer writer, SchedQuestions questions, Alarms alarms) {
        this.writer = writer;
        this.questions = questions;
        this.alarms = alarms;
        rounds = new Paced<>(alarms, this::askAll);
    }

    /** Without those of reservations. */
    static Stream<Queue> queues(ClusterState view) {
        return view.queues()
                .filter(queue -> view.reservations().ofQueue(queue.name()).isEmpty());
    }

    /** Waits only briefly: behind a long queue a forecast is slow, and the last one has to do. */
    Future<Void> refresh() {
        Promise<Void> over = Promise.promise();
        Alarms.Alarm deadline = alarms.set(LONGEST_WAIT, over::tryComplete);
        rounds.next().onComplete(done -> deadline.cancel()).onComplete(slots -> over.tryComplete(), over::tryFail);
        return over.future();
    }

    Overview.Slot of(Queue queue) {
        Overview.Slot slot = writer.now() - knownAt <= GOOD_FOR_SECONDS ? known.get(queue.name()) : null;
        return slot == null ? Overview.Slot.none("being worked out") : slot;
    }

    private Future<Map<String, Overview.Slot>> askAll() {
        Map<String, Overview.Slot> found = new HashMap<>();
        return Future.all(queues(writer.view())
                        .map(queue -> find(writer.view(), queue).onSuccess(slot -> found.put(queue.name(), slot)))
                        .toList())
                .map(all -> {
                    known = found;
                    knownAt = writer.now();
                    return found;
                });
    }

    private Future<Overview.Slot> find(ClusterState view, Queue queue) {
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
        return SmallJob.in(view, queue, writer.now())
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
