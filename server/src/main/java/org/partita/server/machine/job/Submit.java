package org.partita.server.machine.job;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Queue;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobArray;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Output;
import org.partita.core.job.Owner;
import org.partita.core.request.Request;
import org.partita.core.value.Resources;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Payload;
import org.partita.server.machine.Step;

/**
 * Accepts a job, and replies with its number.
 *
 * @param idempotencyKey stored with the job; the edge has found that no job has it yet
 * @param prospects by queue, for auto_route
 */
public record Submit(
        Caller caller,
        Submission submission,
        @Nullable String idempotencyKey,
        Map<String, Prospect> prospects,
        Relatives relatives)
        implements Command<Long> {
    private record Admitted(Optional<Adoption> adoption, Linking linked, Payload payload) {}

    public Submit(Caller caller, Submission submission, @Nullable String idempotencyKey) {
        this(caller, submission, idempotencyKey, Map.of(), Relatives.NONE);
    }

    public Submit knowing(Map<String, Prospect> heard) {
        return new Submit(caller, submission, idempotencyKey, heard, relatives);
    }

    public Submit with(Relatives known) {
        return new Submit(caller, submission, idempotencyKey, prospects, known);
    }

    @Override
    public Long decide(Step step) {
        Admitted admitted = admit(step);
        Job job = admitted.linked().job();
        step.add(job, admitted.payload(), caller.text());
        admitted.adoption().ifPresent(adoption -> adoption.complete(step));
        admitted.linked().complete();
        return job.id();
    }

    /** The job that would be accepted. This makes every check, and changes nothing. */
    public Job rehearse(Step step) {
        return admit(step).linked().job();
    }

    /** The job as it would be in each queue that auto_route could choose. None, if it is not for that to choose. */
    public List<Job> choices(Step step) {
        checkCaller(step);
        SubmissionForm form = new SubmissionForm(submission);
        return isRouted(step, form) ? destinations(step, admission(step, form)).all() : List.of();
    }

    private Admitted admit(Step step) {
        checkCaller(step);
        SubmissionForm form = new SubmissionForm(submission);
        Function<Optional<String>, Job> admission = admission(step, form);
        Job job = isRouted(step, form)
                ? destinations(step, admission).best(prospects, step.now())
                : admission.apply(form.queue());
        Optional<Adoption> adoption = Adoption.of(step.state(), caller, form, relatives);
        Job placed = adoption.map(found -> found.child(job, step.now())).orElse(job);
        Linking linked = link(step, form, placed.withDependencies(Dependencies.NONE, step.now()));
        step.heap().requireRoom(linked.jobs());
        return new Admitted(
                adoption, linked, new Payload(form.input(job.queue(), caller.host()), form.script(), idempotencyKey));
    }

    private Linking link(Step step, SubmissionForm form, Job job) {
        return new Linking(step, caller, job, form.find(JobAttributes.DEPEND).orElse(Dependencies.NONE), relatives);
    }

    private static boolean isRouted(Step step, SubmissionForm form) {
        return step.state().server().automation().routesJobs() && form.queue().isEmpty();
    }

    private static Destinations destinations(Step step, Function<Optional<String>, Job> admission) {
        return new Destinations(step.state(), queue -> admission.apply(Optional.of(queue)));
    }

    private void checkCaller(Step step) {
        step.site().admit(step.state().server(), caller);
        step.site().requireRunsJobsOf(caller);
    }

    /** Gives the job as a named queue, or else the default one, would accept it. */
    private Function<Optional<String>, Job> admission(Step step, SubmissionForm form) {
        Role role = step.role(caller);
        form.requireRights(role);
        Holds holds = form.find(JobAttributes.HOLDS).map(Holds::parse).orElse(Holds.NONE);
        if (holds.neededRole() != Role.OWNER && !role.covers(holds.neededRole())) {
            throw ErrorCode.UNAUTHORIZED.because("users may set only the hold u");
        }
        long id = step.nextJobId();
        Owner owner = form.find(JobAttributes.GROUP_LIST)
                .map(list -> GroupList.choose(list, caller.asOwner(), step.site()))
                .orElseGet(caller::asOwner);
        Resources asked = AskedResources.parse(form.resources(), step.state().catalog(), caller.roleForResources(role));
        Optional<JobArray> array = form.find(JobAttributes.ARRAY_INDICES).map(JobArray::of);
        if (array.isPresent() && form.find(JobAttributes.INTERACTIVE).orElse(false)) {
            throw ErrorCode.INVALID_REQUEST.because("an array cannot be interactive");
        }
        if (array.isEmpty() && form.has(JobAttributes.MAX_RUN_SUBJOBS)) {
            throw ErrorCode.INVALID_REQUEST.because("max_run_subjobs is for arrays");
        }
        if (array.isPresent() && form.has(JobAttributes.RESERVES)) {
            throw ErrorCode.INVALID_REQUEST.because("create_resv_from_job is not for arrays");
        }
        return named -> new Admission(step.state(), owner, asked, (queue, request) -> {
                    Job job = form.counted(Job.submitted(
                            id, spec(form, id, owner, request, step.site().host()), queue.name(), holds, step.now()));
                    Job whole = array.map(job::withArray).orElse(job);
                    // A routing queue keeps a job that its dependencies hold, lest it take the room that its parent
                    // needs.
                    return queue.is(Queue.Type.ROUTE) ? link(step, form, whole).job() : whole;
                })
                .into(named);
    }

    private static JobSpec spec(SubmissionForm form, long id, Owner owner, Request request, String serverHost) {
        String name = form.find(JobAttributes.NAME).orElse("STDIN");
        String suffix = id + (form.has(JobAttributes.ARRAY_INDICES) ? "." + JobArray.INDEX_MARK : "");
        Output output = new Output(form.resolve(name + ".o" + suffix), form.resolve(name + ".e" + suffix), "n", "n");
        return form.over(
                new JobSpec(name, owner, request, output, JobSpec.DEFAULT_PROJECT, null, 0, true, null, Settings.NONE),
                serverHost);
    }
}
