package org.partita.server.job.command;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.SubmitRequest;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Queue;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.OutputSpec;
import org.partita.core.job.Owner;
import org.partita.core.request.ResourceRequest;
import org.partita.core.value.Resources;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.JobPayload;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Accepts a job, and replies with its id.
 *
 * @param idempotencyKey stored with the job; the request handler has already checked that no job has it
 * @param forecasts the schedulers' start forecasts by queue, for auto_route
 */
public record SubmitJob(
        AuthenticatedCaller caller,
        SubmitRequest submitRequest,
        @Nullable String idempotencyKey,
        Map<String, AutoRouteForecast> forecasts,
        ReferencedJobs referencedJobs)
        implements StateCommand<Long> {
    private record Admitted(Optional<ChildAdoption> adoption, DependencyBinder binder, JobPayload payload) {}

    public SubmitJob(AuthenticatedCaller caller, SubmitRequest submitRequest, @Nullable String idempotencyKey) {
        this(caller, submitRequest, idempotencyKey, Map.of(), ReferencedJobs.NONE);
    }

    public SubmitJob withForecasts(Map<String, AutoRouteForecast> newForecasts) {
        return new SubmitJob(caller, submitRequest, idempotencyKey, newForecasts, referencedJobs);
    }

    public SubmitJob with(ReferencedJobs known) {
        return new SubmitJob(caller, submitRequest, idempotencyKey, forecasts, known);
    }

    @Override
    public Long decide(Transaction transaction) {
        Admitted admitted = admit(transaction);
        Job job = admitted.binder().job();
        transaction.addJob(job, admitted.payload(), caller.actor());
        admitted.adoption().ifPresent(adoption -> adoption.updateParent(transaction));
        admitted.binder().complete();
        return job.id();
    }

    /** Makes every check and returns the job that would be accepted, without changing the state. */
    public Job dryRun(Transaction transaction) {
        return admit(transaction).binder().job();
    }

    /**
     * Returns the job as it would be in each queue that auto_route could choose. The list is empty if auto_route does
     * not apply.
     */
    public List<Job> autoRouteCandidates(Transaction transaction) {
        checkCaller(transaction);
        SubmissionParser parser = new SubmissionParser(submitRequest);
        return isAutoRouted(transaction, parser)
                ? destinations(transaction, admission(transaction, parser)).all()
                : List.of();
    }

    private Admitted admit(Transaction transaction) {
        checkCaller(transaction);
        SubmissionParser parser = new SubmissionParser(submitRequest);
        Function<Optional<String>, Job> admission = admission(transaction, parser);
        Job job = isAutoRouted(transaction, parser)
                ? destinations(transaction, admission).best(forecasts, transaction.now())
                : admission.apply(parser.queue());
        Optional<ChildAdoption> adoption = ChildAdoption.of(transaction.state(), caller, parser, referencedJobs);
        Job placed =
                adoption.map(found -> found.asChild(job, transaction.now())).orElse(job);
        DependencyBinder binder =
                bindDependencies(transaction, parser, placed.withDependencies(Dependencies.NONE, transaction.now()));
        transaction.heapQuota().requireRoom(binder.changedJobs());
        return new Admitted(
                adoption,
                binder,
                new JobPayload(parser.input(job.queue(), caller.host()), parser.script(), idempotencyKey));
    }

    private DependencyBinder bindDependencies(Transaction transaction, SubmissionParser parser, Job job) {
        return new DependencyBinder(
                transaction, caller, job, parser.find(JobAttributes.DEPEND).orElse(Dependencies.NONE), referencedJobs);
    }

    private static boolean isAutoRouted(Transaction transaction, SubmissionParser parser) {
        return transaction.state().server().automationSettings().isAutoRouteEnabled()
                && parser.queue().isEmpty();
    }

    private static AutoRouteSelector destinations(Transaction transaction, Function<Optional<String>, Job> admission) {
        return new AutoRouteSelector(transaction.state(), queue -> admission.apply(Optional.of(queue)));
    }

    private void checkCaller(Transaction transaction) {
        transaction.serverIdentity().requireServerAccess(transaction.state().server(), caller);
        transaction.serverIdentity().requireCanRunJobsOf(caller);
    }

    /** Returns a function that admits the job to a named queue, or else to the default queue. */
    private Function<Optional<String>, Job> admission(Transaction transaction, SubmissionParser parser) {
        Role role = transaction.roleOf(caller);
        parser.requireCanSetAll(role);
        Holds holds = parser.find(JobAttributes.HOLDS).map(Holds::parse).orElse(Holds.NONE);
        if (holds.requiredRole() != Role.OWNER && !role.isAtLeast(holds.requiredRole())) {
            throw ErrorCode.UNAUTHORIZED.because("users may set only the hold u");
        }
        long id = transaction.nextJobId();
        Owner owner = parser.find(JobAttributes.GROUP_LIST)
                .map(list -> JobGroupSelector.choose(list, caller.asOwner(), transaction.serverIdentity()))
                .orElseGet(caller::asOwner);
        Resources asked = RequestedResourceParser.parse(
                parser.resources(), transaction.state().catalog(), caller.roleForResources(role));
        Optional<JobArray> array = parser.find(JobAttributes.ARRAY_INDICES).map(JobArray::of);
        if (array.isPresent() && parser.find(JobAttributes.INTERACTIVE).orElse(false)) {
            throw ErrorCode.INVALID_REQUEST.because("an array cannot be interactive");
        }
        parser.refuseAny(
                array.isEmpty() ? AttributeFlag.ONLY_FOR_ARRAYS : AttributeFlag.NOT_FOR_ARRAYS,
                name -> ErrorCode.INVALID_REQUEST.because(
                        name + (array.isEmpty() ? " is" : " is not") + " for arrays"));
        String serverHost = transaction.serverIdentity().host();
        return named -> new QueueAdmission(transaction.state(), owner, asked, (queue, request) -> {
                    JobSpec spec = parser.applyTo(defaultSpec(parser, id, owner, request), serverHost);
                    Job job = parser.applyRunCount(Job.submitted(id, spec, queue.name(), holds, transaction.now()));
                    Job whole = array.map(job::withArray).orElse(job);
                    // Dependencies are bound first, so that a routing queue keeps a job that they hold. Otherwise the
                    // job could take the room that the job it depends on needs.
                    return queue.is(Queue.Type.ROUTE)
                            ? bindDependencies(transaction, parser, whole).job()
                            : whole;
                })
                .admit(named);
    }

    private static JobSpec defaultSpec(SubmissionParser parser, long id, Owner owner, ResourceRequest request) {
        String name = parser.find(JobAttributes.NAME).orElse("STDIN");
        String suffix = id + (parser.has(JobAttributes.ARRAY_INDICES) ? "." + JobArray.INDEX_PLACEHOLDER : "");
        OutputSpec outputSpec = new OutputSpec(
                parser.resolvePath(name + ".o" + suffix), parser.resolvePath(name + ".e" + suffix), "n", "n");
        return new JobSpec(name, owner, request, outputSpec, JobSpec.DEFAULT_PROJECT);
    }
}
