package org.partita.server.rest.job;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.partita.core.api.Alteration;
import org.partita.core.api.Api;
import org.partita.core.api.Bulk;
import org.partita.core.api.JobAction;
import org.partita.core.api.Problem;
import org.partita.core.api.Receipt;
import org.partita.core.api.Submission;
import org.partita.core.cluster.HookEvent;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
import org.partita.core.job.JobRef;
import org.partita.core.state.ClusterState;
import org.partita.server.hook.RequestHooks;
import org.partita.server.machine.Caller;
import org.partita.server.machine.job.Alter;
import org.partita.server.machine.job.JobControl;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;
import org.partita.server.status.JobComments;
import org.partita.server.writer.Writer;

/** The routes that submit, delete, hold and release jobs. */
public final class JobWriteRoutes {
    private final Writer writer;
    private final Submitter submitter;
    private final JobFinder finder;
    private final RequestHooks hooks;

    public JobWriteRoutes(Writer writer, Submitter submitter, JobFinder finder, RequestHooks hooks) {
        this.hooks = hooks;
        this.writer = writer;
        this.submitter = submitter;
        this.finder = finder;
    }

    public void addTo(Routes routes) {
        routes.add(
                Route.post("submitJob", Api.JOBS, "Submit a job")
                        .with(Parameter.IDEMPOTENCY_KEY)
                        .takes(Submission.class)
                        .answers(201, Receipt.Id.class),
                this::submit);
        routes.add(
                Route.post(
                                "submitJobs",
                                Api.BULK,
                                "Submit up to " + Limit.BULK_JOBS.most() + " jobs, each taken or refused by itself")
                        .with(Parameter.IDEMPOTENCY_KEY)
                        .takes(Bulk.class)
                        .answers(Bulk.Answer.class),
                exchange ->
                        new BulkSubmission(exchange, submitter, finder).run().compose(exchange::answer));
        routes.add(
                JobOrderRoutes.route("alter", "Change jobs, each wholly or not at all", Alteration.class), this::alter);
        routes.add(
                JobOrderRoutes.route("delete", "Delete jobs", JobAction.class),
                exchange -> control(exchange, JobWriteRoutes::deletion));
        routes.add(
                JobOrderRoutes.route("hold", "Hold jobs", JobAction.class),
                exchange -> control(exchange, body -> new JobControl.Hold(holds(body, Holds::parse))));
        routes.add(
                JobOrderRoutes.route("release", "Release held jobs", JobAction.class),
                exchange -> control(exchange, body -> new JobControl.Release(holds(body, Holds::parseForRelease))));
    }

    private Future<Void> alter(Exchange exchange) {
        Alteration body = exchange.body(Alteration.class);
        Alter alter = new Alter(body.attributes(), body.resources());
        if (!hooks.has(HookEvent.MODIFYJOB)) {
            return control(exchange, body.ids(), alter);
        }
        List<Problem> errors = new ArrayList<>();
        Future<Boolean> done = Future.succeededFuture();
        for (JobRef id : body.ids().stream().map(JobFinder::ref).toList()) {
            done = done.compose(earlier -> alterWithHooks(exchange.caller(), id, alter))
                    .map(errors::addAll);
        }
        return done.compose(all -> exchange.answer(new Receipt.Errors(errors)));
    }

    /** A refusal goes through the state machine too, which first says if the job is finished or another's. */
    private Future<List<Problem>> alterWithHooks(Caller caller, JobRef id, Alter alter) {
        return hooks.modifyjob(caller, id.id(), alter)
                .compose(
                        passed -> apply(passed.caller(), passed.request(), List.of(id)),
                        failure -> failure instanceof Refusal refusal
                                ? apply(
                                        caller,
                                        (JobControl.OnJob) (step, by, job) -> {
                                            throw refusal;
                                        },
                                        List.of(id))
                                : Future.failedFuture(failure));
    }

    private Future<List<Problem>> apply(Caller caller, JobControl.Operation operation, List<JobRef> refs) {
        return new JobActions(writer, finder, caller, operation).applyTo(refs);
    }

    private Future<Void> submit(Exchange exchange) {
        List<String> warnings = new ArrayList<>();
        return submitter
                .submit(
                        exchange.caller(),
                        exchange.submission(writer.view().server()),
                        exchange.idempotencyKey(),
                        warnings::add,
                        () -> {})
                .compose(finder::idOf)
                .compose(id -> {
                    exchange.context()
                            .response()
                            .putHeader(HttpHeaders.LOCATION, Api.JOBS + "/" + URLEncoder.encode(id, UTF_8));
                    return exchange.answer(new Receipt.Id(id, warnings.isEmpty() ? null : warnings));
                });
    }

    private Future<Void> control(Exchange exchange, Function<JobAction, JobControl.Operation> reading) {
        JobAction body = exchange.body(JobAction.class);
        return control(exchange, body.ids(), reading.apply(body));
    }

    private Future<Void> control(Exchange exchange, List<String> ids, JobControl.Operation operation) {
        List<JobRef> refs = ids.stream().map(JobFinder::ref).toList();
        return apply(exchange.caller(), operation, refs).compose(errors -> {
            List<String> warnings = operation instanceof JobControl.Delete ? onDownNodes(refs, errors) : List.of();
            return exchange.answer(new Receipt.Errors(errors, warnings.isEmpty() ? null : warnings));
        });
    }

    /** A line for each deleted job that has to wait for a node, itself or through a member. */
    private List<String> onDownNodes(List<JobRef> refs, List<Problem> errors) {
        ClusterState view = writer.view();
        if (view.downNodes().allMatch(node -> view.nodeLoad(node.name()).isIdle())) {
            return List.of();
        }
        Set<String> refused = errors.stream().map(Problem::job).collect(Collectors.toSet());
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

    private static JobControl.Operation deletion(JobAction body) {
        if (body.holdTypes() != null) {
            throw ErrorCode.INVALID_REQUEST.because("hold_types is for hold and release");
        }
        return new JobControl.Delete(body.force(), body.history(), body.quiet());
    }

    private static Holds holds(JobAction body, Function<String, Holds> parser) {
        if (body.force() || body.history() || body.quiet()) {
            throw ErrorCode.INVALID_REQUEST.because("force, history and quiet are for delete");
        }
        return body.holdTypes() == null ? Holds.USER : parser.apply(body.holdTypes());
    }
}
