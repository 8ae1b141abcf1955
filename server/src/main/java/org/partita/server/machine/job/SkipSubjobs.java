package org.partita.server.machine.job;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/** Deletes the subjobs of a range that have yet to start, all in one change, and replies with the live ones among the rest. */
public record SkipSubjobs(Caller caller, long array, Indices indices) implements Command<List<Long>> {
    @Override
    public List<Long> decide(Step step) {
        Job job = step.state().job(array).filter(Job::isArray).orElseThrow(ErrorCode.UNKNOWN_JOB::refusal);
        if (!caller.roleFor(job, step.role(caller)).covers(Role.OWNER)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
        if (indices.stream().noneMatch(requireNonNull(job.array()).submitted()::contains)) {
            throw ErrorCode.INVALID_REQUEST.refusal();
        }
        // Gaps make more ranges.
        step.heap().requireRoom(job.withArray(requireNonNull(job.array()).without(indices)));
        Closing.skip(step, job, indices, caller.text());
        return step.state().kin().membersOf(array).stream()
                .filter(id -> indices.contains(JobIds.indexOf(id)))
                .toList();
    }
}
