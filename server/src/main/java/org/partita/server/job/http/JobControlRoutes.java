package org.partita.server.job.http;

import static java.util.Objects.requireNonNull;

import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.partita.core.api.Api;
import org.partita.core.api.JobControlRequest;
import org.partita.core.api.ProblemDetails;
import org.partita.core.api.WriteResponse;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobRef;
import org.partita.core.job.SignalNumbers;
import org.partita.core.wire.RunNotice;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.command.MoveJob;
import org.partita.server.job.command.OperatorSuspension;
import org.partita.server.job.command.RerunJob;
import org.partita.server.job.command.RunJobNow;
import org.partita.server.job.command.RunJobOnNodes;
import org.partita.server.job.command.SignalOrMessageJob;
import org.partita.server.job.command.SwapJobOrder;
import org.partita.server.job.run.RunDispatcher;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.service.JobOperationBatch;
import org.partita.server.job.service.QrunService;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.writer.Writer;

/** The routes that move, reorder, rerun, suspend, signal, write to and run jobs. */
public record JobControlRoutes(Writer writer, JobFinder finder, RunDispatcher runs, QrunService qrun) {

    public void addTo(RestRouteRegistry routes) {
        add(
                routes,
                "move",
                "Move waiting jobs to a queue",
                JobControlRequest.Move.class,
                (caller, body) -> apply(caller, body, new MoveJob(body.queue())));
        add(
                routes,
                "rerun",
                "End running jobs and queue them again",
                JobControlRequest.Rerun.class,
                (caller, body) -> apply(caller, body, new RerunJob(body.force())));
        add(
                routes,
                "suspend",
                "Suspend jobs",
                JobControlRequest.SuspendOrResume.class,
                (caller, body) -> apply(caller, body, OperatorSuspension.SUSPEND));
        add(
                routes,
                "resume",
                "Resume suspended jobs",
                JobControlRequest.SuspendOrResume.class,
                (caller, body) -> apply(caller, body, OperatorSuspension.RESUME));
        add(routes, "signal", "Send a signal to jobs", JobControlRequest.Signal.class, this::signal);
        add(routes, "message", "Write a line to the output of jobs", JobControlRequest.Message.class, this::message);
        add(routes, "swap", "Have two waiting jobs change places", JobControlRequest.Swap.class, this::swap);
        add(
                routes,
                "run",
                "Start jobs now",
                JobControlRequest.Run.class,
                (caller, body) -> run(caller, body).map(errors -> ignoreStartedSubjobsInRanges(body, errors)));
    }

    private static <T> void add(
            RestRouteRegistry routes,
            String verb,
            String summary,
            Class<T> body,
            BiFunction<AuthenticatedCaller, T, Future<List<ProblemDetails>>> action) {
        routes.add(
                route(verb, summary, body),
                exchange -> action.apply(exchange.caller(), exchange.body(body))
                        .compose(errors -> exchange.respond(new WriteResponse.Errors(errors))));
    }

    /** Declares a route that acts on several jobs. */
    static RestRoute route(String verb, String summary, Class<?> body) {
        return RestRoute.post(verb + "Jobs", Api.JOBS + "/" + verb, summary)
                .takes(body)
                .returns(WriteResponse.Errors.class);
    }

    private Future<List<ProblemDetails>> apply(
            AuthenticatedCaller caller, JobControlRequest body, JobControl.Operation operation) {
        return new JobOperationBatch(writer, finder, caller, operation)
                .applyTo(body.ids().stream().map(JobFinder::parseRef).toList());
    }

    private Future<List<ProblemDetails>> signal(AuthenticatedCaller caller, JobControlRequest.Signal body) {
        RunNotice notice = new RunNotice.Signal(SignalNumbers.parse(body.signal()));
        return notifyJobs(caller, body, ChangeAction.SIGNALLED, notice);
    }

    private Future<List<ProblemDetails>> message(AuthenticatedCaller caller, JobControlRequest.Message body) {
        InputLimit.MESSAGE_LENGTH.check(body.text().length());
        if (body.text().indexOf('\0') >= 0) {
            throw ErrorCode.BAD_VALUE.because("a message may not hold a NUL character");
        }
        RunNotice notice = new RunNotice.Message(body.text(), body.stdout(), body.stderr() || !body.stdout());
        return notifyJobs(caller, body, ChangeAction.MESSAGED, notice);
    }

    private Future<List<ProblemDetails>> notifyJobs(
            AuthenticatedCaller caller, JobControlRequest body, ChangeAction action, RunNotice notice) {
        List<Job> passed = new ArrayList<>();
        return apply(caller, body, new SignalOrMessageJob(action, passed::add))
                .onSuccess(errors -> passed.stream()
                        .filter(job -> !runs.forwardNotice(job, notice))
                        .forEach(job -> errors.add(problem(ErrorCode.NO_MOM.refusal(), job))));
    }

    private Future<List<ProblemDetails>> swap(AuthenticatedCaller caller, JobControlRequest.Swap body) {
        List<Long> ids = body.ids().stream().map(JobFinder::parseId).toList();
        if (ids.size() != 2) {
            throw ErrorCode.INVALID_REQUEST.because("give two jobs");
        }
        return finder.find(ids, finder.historyCutoff())
                .compose(known -> writer.execute(new SwapJobOrder(
                        caller, ids.get(0), ids.get(1), known.keySet().containsAll(ids))))
                .map(List.of());
    }

    private Future<List<ProblemDetails>> run(AuthenticatedCaller caller, JobControlRequest.Run body) {
        if (body.execVnode() != null) {
            return apply(caller, body, new RunJobOnNodes(body.execVnode()));
        }
        List<Job> passed = new ArrayList<>();
        return apply(caller, body, new RunJobNow.Precheck(passed::add)).compose(errors -> {
            Future<Boolean> done = Future.succeededFuture();
            for (Job job : passed) {
                done = done.compose(earlier -> qrun.run(caller, job)
                        .recover(failure -> failure instanceof Refusal refusal
                                ? Future.succeededFuture(errors.add(problem(refusal, job)))
                                : Future.failedFuture(failure)));
            }
            return done.map(errors);
        });
    }

    /** As in PBS, a range means only those of its subjobs that are neither running nor finished. */
    private List<ProblemDetails> ignoreStartedSubjobsInRanges(JobControlRequest body, List<ProblemDetails> errors) {
        Set<Long> inRanges = body.ids().stream()
                .map(JobFinder::parseRef)
                .filter(JobRef::isRange)
                .flatMap(JobRef::subjobs)
                .map(JobRef::id)
                .collect(Collectors.toSet());
        return errors.stream()
                .filter(problem -> {
                    long id = JobFinder.parseRef(requireNonNull(problem.job())).id();
                    return !(inRanges.contains(id) && hasStarted(id, problem));
                })
                .toList();
    }

    private boolean hasStarted(long subjob, ProblemDetails problem) {
        return problem.code() == ErrorCode.SUBJOB_FINISHED.number()
                || (problem.code() == ErrorCode.BAD_STATE.number()
                        && writer.view().job(subjob).flatMap(Job::activeRun).isPresent());
    }

    private ProblemDetails problem(Refusal refusal, Job job) {
        return ProblemDetails.of(
                refusal, JobIds.format(job, writer.view().server().name()));
    }
}
