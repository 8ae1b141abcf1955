package org.partita.server.machine.job;

import java.util.List;
import java.util.stream.Stream;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.state.Change;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/**
 * Has two waiting jobs change places in the order of submission, and change queues too.
 *
 * @param finished whether either is known from history
 */
public record Swap(Caller caller, long first, long second, boolean finished) implements Command<Boolean> {
    @Override
    public Boolean decide(Step step) {
        if (JobIds.isSubjob(first) || JobIds.isSubjob(second)) {
            throw ErrorCode.INVALID_REQUEST.because("a subjob has its array's place");
        }
        List<Job> jobs = Stream.of(first, second)
                .map(id -> step.state()
                        .job(id)
                        .orElseThrow((finished ? ErrorCode.JOB_FINISHED : ErrorCode.UNKNOWN_JOB)::refusal))
                .toList();
        jobs.forEach(job -> JobControl.require(caller.roleFor(job, step.role(caller)), Role.OWNER));
        if (!jobs.stream().allMatch(Job::isPending)) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        List<Job> swapped = step.state()
                .supposing(
                        List.of(new Change.RemoveJob(first), new Change.RemoveJob(second)),
                        () -> List.of(
                                inPlaceOf(step, jobs.get(0), jobs.get(1)), inPlaceOf(step, jobs.get(1), jobs.get(0))));
        swapped.forEach(job -> step.put(job, Action.REORDERED, caller.text()));
        return true;
    }

    private static Job inPlaceOf(Step step, Job job, Job other) {
        return (job.queue().equals(other.queue()) ? job : new Move(other.queue()).rehearse(step, job))
                .withRank(other.rank());
    }
}
