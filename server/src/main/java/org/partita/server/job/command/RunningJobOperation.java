package org.partita.server.job.command;

import java.util.Optional;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.Transaction;

/** An operation on a running or suspended job. For an array, it applies to each such subjob. */
interface RunningJobOperation extends JobControl.CustomOperation {
    Role neededRole();

    void applyToRun(Transaction transaction, AuthenticatedCaller caller, Job job, Run run);

    @Override
    default void apply(Transaction transaction, AuthenticatedCaller caller, Job job) {
        JobControl.requireRole(caller.roleFor(job, transaction.roleOf(caller)), neededRole());
        if (!job.isArray() || transaction.state().childIndex().activeCount(job.id()) == 0) {
            applyToRun(transaction, caller, job, job.activeRun().orElseThrow(ErrorCode.BAD_STATE::refusal));
        }
    }

    @Override
    default Optional<JobControl.Operation> forSubjobsAndChildren() {
        return Optional.of(this);
    }

    @Override
    default boolean appliesToChildren() {
        return false;
    }

    @Override
    default boolean acceptsSubjobIds() {
        return true;
    }
}
