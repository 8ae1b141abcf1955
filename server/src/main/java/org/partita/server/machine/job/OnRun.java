package org.partita.server.machine.job;

import java.util.Optional;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/** An operation on a job that runs or is suspended. For an array, it is one on each such subjob. */
interface OnRun extends JobControl.OnJob {
    Role neededRole();

    void applyToRun(Step step, Caller caller, Job job, Run run);

    @Override
    default void apply(Step step, Caller caller, Job job) {
        JobControl.require(caller.roleFor(job, step.role(caller)), neededRole());
        if (!job.isArray() || step.state().kin().activeIn(job.id()) == 0) {
            applyToRun(step, caller, job, job.activeRun().orElseThrow(ErrorCode.BAD_STATE::refusal));
        }
    }

    @Override
    default Optional<JobControl.Operation> forMembers() {
        return Optional.of(this);
    }

    @Override
    default boolean reachesChildren() {
        return false;
    }

    @Override
    default boolean takesSubjobs() {
        return true;
    }
}
