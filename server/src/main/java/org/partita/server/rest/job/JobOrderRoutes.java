package org.partita.server.rest.job;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.partita.core.api.Api;
import org.partita.core.api.JobOrder;
import org.partita.core.api.Problem;
import org.partita.core.api.Receipt;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobRef;
import org.partita.core.job.Signals;
import org.partita.core.wire.Notice;
import org.partita.server.link.MomLinks;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.JobControl;
import org.partita.server.machine.job.Move;
import org.partita.server.machine.job.Notify;
import org.partita.server.machine.job.Rerun;
import org.partita.server.machine.job.RunNow;
import org.partita.server.machine.job.RunOn;
import org.partita.server.machine.job.Suspension;
import org.partita.server.machine.job.Swap;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.routing.Runner;
import org.partita.server.writer.Writer;

/** The routes that move, reorder, rerun, suspend, signal, write to and run jobs. */
public record JobOrderRoutes(Writer writer, JobFinder finder, MomLinks moms, Runner runner) {

    public void addTo(Routes routes) {
        add(
                routes,
                "move",
                "Move waiting jobs to a queue",
                JobOrder.Move.class,
                (caller, body) -> apply(caller, body, new Move(body.queue())));
        add(
                routes,
                "rerun",
                "End running jobs and queue them again",
                JobOrder.Rerun.class,
                (caller, body) -> apply(caller, body, new Rerun(body.force())));
        add(
                routes,
                "suspend",
                "Suspend jobs",
                JobOrder.Plain.class,
                (caller, body) -> apply(caller, body, Suspension.BEGIN));
        add(
                routes,
                "resume",
                "Resume suspended jobs",
                JobOrder.Plain.class,
                (caller, body) -> apply(caller, body, Suspension.END));
        add(
                routes,
                "signal",
                "Send a signal to jobs",
                JobOrder.Signal.class,
                (caller, body) ->
                        tell(caller, body, Action.SIGNALLED, new Notice.Signal(Signals.number(body.signal()))));
        add(routes, "message", "Write a line to the output of jobs", JobOrder.Message.class, this::message);
        add(routes, "swap", "Have two waiting jobs change places", JobOrder.Swap.class, this::swap);
        add(
                routes,
                "run",
                "Start jobs now",
                JobOrder.Run.class,
                (caller, body) -> run(caller, body).map(errors -> exceptStartedOfRanges(body, errors)));
    }

    private static <T> void add(
            Routes routes,
            String verb,
            String summary,
            Class<T> body,
            BiFunction<Caller, T, Future<List<Problem>>> action) {
        routes.add(
                route(verb, summary, body),
                exchange -> action.apply(exchange.caller(), exchange.body(body))
                        .compose(errors -> exchange.answer(new Receipt.Errors(errors))));
    }

    /** One that acts on several jobs. */
    static Route route(String verb, String summary, Class<?> body) {
        return Route.post(verb + "Jobs", Api.JOBS + "/" + verb, summary)
                .takes(body)
                .answers(Receipt.Errors.class);
    }

    private Future<List<Problem>> apply(Caller caller, JobOrder body, JobControl.Operation operation) {
        return new JobActions(writer, finder, caller, operation)
                .applyTo(body.ids().stream().map(JobFinder::ref).toList());
    }

    private Future<List<Problem>> message(Caller caller, JobOrder.Message body) {
        Limit.MESSAGE_LENGTH.check(body.text().length());
        if (body.text().indexOf('\0') >= 0) {
            throw ErrorCode.BAD_VALUE.because("a message may not hold a NUL character");
        }
        return tell(
                caller,
                body,
                Action.MESSAGED,
                new Notice.Message(body.text(), body.stdout(), body.stderr() || !body.stdout()));
    }

    private Future<List<Problem>> tell(Caller caller, JobOrder body, Action action, Notice notice) {
        List<Job> passed = new ArrayList<>();
        return apply(caller, body, new Notify(action, passed::add))
                .onSuccess(errors -> passed.stream()
                        .filter(job -> !moms.pass(job, notice))
                        .forEach(job -> errors.add(problem(ErrorCode.NO_MOM.refusal(), job))));
    }

    private Future<List<Problem>> swap(Caller caller, JobOrder.Swap body) {
        List<Long> ids = body.ids().stream().map(JobFinder::number).toList();
        if (ids.size() != 2) {
            throw ErrorCode.INVALID_REQUEST.because("give two jobs");
        }
        return finder.find(ids, finder.horizon())
                .compose(known -> writer.execute(
                        new Swap(caller, ids.get(0), ids.get(1), known.keySet().containsAll(ids))))
                .map(List.of());
    }

    private Future<List<Problem>> run(Caller caller, JobOrder.Run body) {
        if (body.execVnode() != null) {
            return apply(caller, body, new RunOn(body.execVnode()));
        }
        List<Job> passed = new ArrayList<>();
        return apply(caller, body, new RunNow.Wanted(passed::add)).compose(errors -> {
            Future<Boolean> done = Future.succeededFuture();
            for (Job job : passed) {
                done = done.compose(earlier -> runner.run(caller, job)
                        .recover(failure -> failure instanceof Refusal refusal
                                ? Future.succeededFuture(errors.add(problem(refusal, job)))
                                : Future.failedFuture(failure)));
            }
            return done.map(errors);
        });
    }

    /** As in PBS, a range means those of its subjobs that are not running or over. */
    private List<Problem> exceptStartedOfRanges(JobOrder body, List<Problem> errors) {
        Set<Long> inRanges = body.ids().stream()
                .map(JobFinder::ref)
                .filter(JobRef::isRange)
                .flatMap(JobRef::subjobs)
                .map(JobRef::id)
                .collect(Collectors.toSet());
        Predicate<Long> runs =
                id -> writer.view().job(id).flatMap(Job::activeRun).isPresent();
        return errors.stream()
                .filter(problem -> {
                    long id = JobFinder.ref(requireNonNull(problem.job())).id();
                    return !inRanges.contains(id)
                            || !(problem.code() == ErrorCode.SUBJOB_FINISHED.number()
                                    || (problem.code() == ErrorCode.BAD_STATE.number() && runs.test(id)));
                })
                .toList();
    }

    private Problem problem(Refusal refusal, Job job) {
        return Problem.of(refusal, JobIds.format(job, writer.view().server().name()));
    }
}
