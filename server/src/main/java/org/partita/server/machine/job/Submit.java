package org.partita.server.machine.job;

import org.jspecify.annotations.Nullable;
import org.partita.core.api.Submission;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Output;
import org.partita.core.job.Owner;
import org.partita.core.request.Request;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Payload;
import org.partita.server.machine.Step;

/**
 * Accepts a job, and replies with its number.
 *
 * @param idempotencyKey stored with the job; the edge has found that no job has it yet
 */
public record Submit(
        Caller caller, Submission submission, @Nullable String idempotencyKey) implements Command<Long> {

    private record Admitted(Job job, Payload payload) {}

    @Override
    public Long decide(Step step) {
        Admitted admitted = admit(step);
        step.add(admitted.job(), admitted.payload(), caller.text());
        return admitted.job().id();
    }

    /** The job that would be accepted. This makes every check, and changes nothing. */
    public Job rehearse(Step step) {
        return admit(step).job();
    }

    private Admitted admit(Step step) {
        step.site().admit(step.state().server(), caller);
        if (!step.site().runsJobsOf(caller)) {
            throw ErrorCode.BAD_USER.because(
                    "this cluster runs only the jobs of " + step.site().user());
        }
        Role role = step.role(caller);
        SubmissionForm form = new SubmissionForm(submission);
        Holds holds = form.find(JobAttributes.HOLDS).map(Holds::parse).orElse(Holds.NONE);
        if (holds.neededRole() != Role.OWNER && !role.covers(holds.neededRole())) {
            throw ErrorCode.UNAUTHORIZED.because("users may set only the hold u");
        }
        long id = step.nextJobId();
        Owner owner = form.find(JobAttributes.GROUP_LIST)
                .map(list -> GroupList.choose(list, caller.asOwner(), step.site()))
                .orElseGet(caller::asOwner);
        Job job = new Admission(
                        step.state(),
                        owner,
                        AskedResources.parse(form.resources(), step.state().catalog(), role),
                        (queue, request) ->
                                Job.submitted(id, spec(form, id, owner, request), queue.name(), holds, step.now()))
                .into(form.find(JobAttributes.QUEUE));
        return new Admitted(job, new Payload(form.input(job.queue(), caller.host()), form.script(), idempotencyKey));
    }

    private static JobSpec spec(SubmissionForm form, long id, Owner owner, Request request) {
        String name = form.find(JobAttributes.NAME).orElse("STDIN");
        Output output = new Output(
                form.path(JobAttributes.OUTPUT_PATH, name + ".o" + id),
                form.path(JobAttributes.ERROR_PATH, name + ".e" + id),
                form.find(JobAttributes.JOIN).orElse("n"),
                form.find(JobAttributes.KEEP).orElse("n"));
        return new JobSpec(
                name,
                owner,
                request,
                output,
                form.find(JobAttributes.PROJECT).orElse(JobSpec.DEFAULT_PROJECT),
                form.find(JobAttributes.ACCOUNT).orElse(null),
                form.find(JobAttributes.PRIORITY).orElse(0L).intValue(),
                form.find(JobAttributes.RERUNNABLE).orElse(true),
                form.find(JobAttributes.START_AFTER).orElse(null),
                form.find(JobAttributes.SHELL).orElse(null));
    }
}
