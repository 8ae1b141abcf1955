package org.partita.server.routing;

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
import org.partita.core.job.JobIds;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.Question;
import org.partita.core.wire.Reply;
import org.partita.server.link.Alarms;
import org.partita.server.link.Heard;
import org.partita.server.link.SchedQuestions;
import org.partita.server.machine.Step;
import org.partita.server.machine.job.Prospect;
import org.partita.server.machine.job.Submit;
import org.partita.server.writer.Writer;

/**
 * Under auto_route, asks the schedulers when each could start a job that names no queue. Submissions take turns, so that
 * each answer counts the jobs before it. One whose time runs out goes on with the answers that it has.
 */
public final class JobRouter {
    /** The longest that a submission waits for its turn and its answers together. */
    private static final Duration PATIENCE = Duration.ofMillis(300);

    private static final Duration LEAST_WORTH_ASKING = Duration.ofMillis(20);

    private final Writer writer;
    private final SchedQuestions questions;
    private final Alarms alarms;
    private final Set<Runnable> line = new LinkedHashSet<>();
    private boolean taken;
    private boolean callingNext;

    public JobRouter(Writer writer, SchedQuestions questions, Alarms alarms) {
        this.writer = writer;
        this.questions = questions;
        this.alarms = alarms;
    }

    /** Hands a submission on with what the schedulers have said. Its turn lasts until that has been dealt with. */
    public <R> Future<R> route(Submit submit, Function<Submit, Future<R>> next) {
        List<Job> choices = choices(submit);
        if (choices.size() < 2) {
            return next.apply(submit);
        }
        Turn<R> turn = new Turn<>(submit, choices, next);
        line.add(turn);
        callNext();
        return turn.outcome.future();
    }

    /** One submission's place in line. */
    private final class Turn<R> implements Runnable {
        final Promise<R> outcome = Promise.promise();
        private final Submit submit;
        private final List<Job> choices;
        private final Function<Submit, Future<R>> next;
        private final Alarms.Alarm deadline;

        Turn(Submit submit, List<Job> choices, Function<Submit, Future<R>> next) {
            this.submit = submit;
            this.choices = choices;
            this.next = next;
            deadline = alarms.set(PATIENCE, () -> {
                line.remove(this);
                proceed(Duration.ZERO);
            });
        }

        @Override
        public void run() {
            Duration left = deadline.left();
            deadline.cancel();
            taken = true;
            proceed(left).onComplete(done -> {
                taken = false;
                callNext();
            });
        }

        private Future<R> proceed(Duration patience) {
            return ask(choices, patience).map(submit::knowing).compose(next).onComplete(outcome);
        }
    }

    /** A loop, since a turn can end within the call that began it. */
    private void callNext() {
        if (callingNext) {
            return;
        }
        callingNext = true;
        try {
            while (!taken && !line.isEmpty()) {
                Runnable turn = line.iterator().next();
                line.remove(turn);
                turn.run();
            }
        } finally {
            callingNext = false;
        }
    }

    private List<Job> choices(Submit submit) {
        if (!writer.view().server().automation().routesJobs()) {
            return List.of();
        }
        try {
            return submit.choices(new Step(writer.view(), writer.site(), writer.now(), JobIds.TRIAL));
        } catch (Refusal refusedAgainLater) {
            return List.of();
        }
    }

    private Future<Map<String, Prospect>> ask(List<Job> choices, Duration patience) {
        ClusterState view = writer.view();
        Map<String, Prospect> prospects = new HashMap<>();
        List<Future<Heard>> answers = new ArrayList<>();
        for (Job job : choices) {
            view.queue(job.queue())
                    .flatMap(view::schedOf)
                    .ifPresent(sched -> answers.add(ask(sched, job, patience)
                            .onSuccess(heard ->
                                    prospect(sched, heard).ifPresent(found -> prospects.put(job.queue(), found)))));
        }
        return Future.all(answers).map(prospects);
    }

    private Future<Heard> ask(Sched sched, Job job, Duration patience) {
        return questions
                .hindrance(sched.name())
                .or(() ->
                        Optional.of(Heard.Silence.TOO_SLOW).filter(late -> patience.compareTo(LEAST_WORTH_ASKING) < 0))
                .map(Future::<Heard>succeededFuture)
                .orElseGet(() -> questions.ask(sched.name(), new Question.When(job), patience));
    }

    /** A deputy that is not connected is about to be. */
    private static Optional<Prospect> prospect(Sched sched, Heard heard) {
        if (heard == Heard.Silence.DOWN && !sched.isDeputy()) {
            return Optional.of(Prospect.Hindrance.SCHEDULER_DOWN);
        }
        return heard.as(Reply.Explained.class)
                .map(Reply.Explained::forecast)
                .map(forecast -> forecast.reason() instanceof Reason.Never
                        ? Prospect.Hindrance.NEVER_FITS
                        : new Prospect.Starts(
                                Objects.requireNonNullElse(forecast.start().at(), Long.MAX_VALUE)));
    }
}
