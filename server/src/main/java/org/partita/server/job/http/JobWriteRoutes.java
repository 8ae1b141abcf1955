package org.partita.server.job.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.partita.core.api.AlterJobsRequest;
import org.partita.core.api.Api;
import org.partita.core.api.BulkSubmitRequest;
import org.partita.core.api.JobActionRequest;
import org.partita.core.api.ProblemDetails;
import org.partita.core.api.SubmitRequest;
import org.partita.core.api.WriteResponse;
import org.partita.core.cluster.HookEvent;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.job.JobRef;
import org.partita.core.state.ClusterState;
import org.partita.server.hook.ServerHooks;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;
import org.partita.server.job.command.AlterJob;
import org.partita.server.job.command.JobControl;
import org.partita.server.job.service.JobFinder;
import org.partita.server.job.service.JobOperationBatch;
import org.partita.server.job.service.JobSubmitter;
import org.partita.server.job.status.JobComments;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.writer.Writer;

/** The routes that submit, delete, hold and release jobs. */
public record JobWriteRoutes(Writer writer, JobSubmitter submitter, JobFinder finder, ServerHooks hooks) {

    public void addTo(RestRouteRegistry routes) {
        routes.add(
                RestRoute.post("submitJob", Api.JOBS, "Submit a job")
                        .with(RestParameter.IDEMPOTENCY_KEY)
                        .takes(SubmitRequest.class)
                        .returns(201, WriteResponse.Id.class),
                this::submit);
        String bulk = "Submit up to " + InputLimit.BULK_JOBS.max() + " jobs, each taken or refused by itself";
        routes.add(
                RestRoute.post("submitJobs", Api.BULK, bulk)
                        .with(RestParameter.IDEMPOTENCY_KEY)
                        .takes(BulkSubmitRequest.class)
                        .returns(BulkSubmitRequest.Response.class),
                exchange ->
                        new BulkSubmission(exchange, submitter, finder).run().compose(exchange::respond));
        routes.add(
                JobControlRoutes.route("alter", "Change jobs, each wholly or not at all", AlterJobsRequest.class),
                this::alter);
        routes.add(
                JobControlRoutes.route("delete", "Delete jobs", JobActionRequest.class),
                exchange -> control(exchange, JobWriteRoutes::deletion));
        routes.add(
                JobControlRoutes.route("hold", "Hold jobs", JobActionRequest.class),
                exchange -> control(exchange, body -> new JobControl.Hold(holds(body, Holds::parse))));
        routes.add(
                JobControlRoutes.route("release", "Release held jobs", JobActionRequest.class),
                exchange -> control(exchange, body -> new JobControl.Release(holds(body, Holds::parseForRelease))));
    }

    private Future<Void> alter(RestExchange exchange) {
        AlterJobsRequest body = exchange.body(AlterJobsRequest.class);
        AlterJob alter = new AlterJob(body.attributes(), body.resources());
        if (!hooks.hasHooksFor(HookEvent.MODIFYJOB)) {
            return control(exchange, body.ids(), alter);
        }
        List<ProblemDetails> errors = new ArrayList<>();
        Future<Boolean> done = Future.succeededFuture();
        for (JobRef id : body.ids().stream().map(JobFinder::parseRef).toList()) {
            done = done.compose(earlier -> alterWithHooks(exchange.caller(), id, alter))
                    .map(errors::addAll);
        }
        return done.compose(all -> exchange.respond(new WriteResponse.Errors(errors)));
    }

    /**
     * A hook's refusal also goes through the state machine, which first reports if the job is finished or belongs to
     * another user.
     */
    private Future<List<ProblemDetails>> alterWithHooks(AuthenticatedCaller caller, JobRef id, AlterJob alter) {
        return hooks.modifyjob(caller, id.id(), alter).transform(result -> {
            if (result.succeeded()) {
                return apply(result.result().caller(), result.result().request(), List.of(id));
            }
            if (!(result.cause() instanceof Refusal refusal)) {
                return Future.failedFuture(result.cause());
            }
            JobControl.CustomOperation refuse = (transaction, by, job) -> {
                throw refusal;
            };
            return apply(caller, refuse, List.of(id));
        });
    }

    private Future<List<ProblemDetails>> apply(
            AuthenticatedCaller caller, JobControl.Operation operation, List<JobRef> refs) {
        return new JobOperationBatch(writer, finder, caller, operation).applyTo(refs);
    }

    private Future<Void> submit(RestExchange exchange) {
        List<String> warnings = new ArrayList<>();
        SubmitRequest request = exchange.submission(writer.view().server());
        return submitter
                .submit(exchange.caller(), request, exchange.idempotencyKey(), warnings::add, () -> {})
                .compose(finder::idOf)
                .compose(id -> {
                    String location = Api.JOBS + "/" + URLEncoder.encode(id, UTF_8);
                    exchange.context().response().putHeader(HttpHeaders.LOCATION, location);
                    return exchange.respond(new WriteResponse.Id(id, warnings.isEmpty() ? null : warnings));
                });
    }

    private Future<Void> control(RestExchange exchange, Function<JobActionRequest, JobControl.Operation> reading) {
        JobActionRequest body = exchange.body(JobActionRequest.class);
        return control(exchange, body.ids(), reading.apply(body));
    }

    private Future<Void> control(RestExchange exchange, List<String> ids, JobControl.Operation operation) {
        List<JobRef> refs = ids.stream().map(JobFinder::parseRef).toList();
        return apply(exchange.caller(), operation, refs).compose(errors -> {
            List<String> warnings = operation instanceof JobControl.Delete ? downNodeWarnings(refs, errors) : List.of();
            return exchange.respond(new WriteResponse.Errors(errors, warnings.isEmpty() ? null : warnings));
        });
    }

    /** Returns a warning for each deleted job that has to wait for a down node, itself or through a member. */
    private List<String> downNodeWarnings(List<JobRef> refs, List<ProblemDetails> errors) {
        ClusterState view = writer.view();
        if (view.downNodes().allMatch(node -> view.nodeLoad(node.name()).isIdle())) {
            return List.of();
        }
        Set<String> refused = errors.stream().map(ProblemDetails::job).collect(Collectors.toSet());
        List<String> warnings = new ArrayList<>();
        for (JobRef ref : refs.stream().distinct().toList()) {
            String id = ref.text(view.server().name());
            view.job(ref.isRange() ? ref.number() : ref.id()).stream()
                    .filter(named -> !refused.contains(id))
                    .flatMap(view::subtree)
                    .filter(job -> !ref.isRange() || job.isDeleted())
                    .flatMap(job -> JobComments.downNodeOf(view, job).stream())
                    .findFirst()
                    .ifPresent(node -> warnings.add("node " + node + " is down, so job " + id
                            + " may run on until that is back or given up; qdel -W force finishes it at once"));
        }
        return warnings;
    }

    private static JobControl.Operation deletion(JobActionRequest body) {
        if (body.holdTypes() != null) {
            throw ErrorCode.INVALID_REQUEST.because("hold_types is for hold and release");
        }
        return new JobControl.Delete(body.force(), body.history(), body.quiet());
    }

    private static Holds holds(JobActionRequest body, Function<String, Holds> parser) {
        if (body.force() || body.history() || body.quiet()) {
            throw ErrorCode.INVALID_REQUEST.because("force, history and quiet are for delete");
        }
        return body.holdTypes() == null ? Holds.USER : parser.apply(body.holdTypes());
    }
}
