package org.partita.server.job.command;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.api.ProblemDetails;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.ArrayIndices;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.state.Change;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Applies one operation, such as delete, hold or release, to several jobs. Replies with a problem for each job that it
 * refuses.
 *
 * @param known these jobs as the request handler found them, live or in history
 */
public record JobControl(AuthenticatedCaller caller, Operation operation, List<Long> ids, Map<Long, Job> known)
        implements StateCommand<List<ProblemDetails>> {
    /**
     * The most jobs that one transaction handles, which keeps it short. Request handlers split longer lists into
     * batches.
     */
    public static final int MAX_BATCH_JOBS = 1000;

    /** The operation to apply to each job. */
    public sealed interface Operation {
        /** Returns the operation to apply afterwards to the job's subjobs or children, if any. */
        default Optional<Operation> forSubjobsAndChildren() {
            return Optional.empty();
        }

        /** Whether that follow-up operation applies to a parent's children, and not only to an array's subjobs. */
        default boolean appliesToChildren() {
            return true;
        }

        /**
         * Whether a caller may name a subjob. A subjob that has not started has no stored record, and the operation
         * must not store it as it is.
         */
        default boolean acceptsSubjobIds() {
            return false;
        }

        /** Returns the ids of the other jobs that this operation names, which the request handler looks up first. */
        default List<Long> referencedJobIds() {
            return List.of();
        }

        default Operation with(ReferencedJobs found) {
            return this;
        }
    }

    /**
     * Deletes a job.
     *
     * @param force whether to finish it without waiting for its mom
     * @param history whether to remove it from history as well, if it is finished by the end of this transaction
     * @param quiet whether to turn its mail off
     */
    public record Delete(boolean force, boolean history, boolean quiet) implements Operation {
        public Delete(boolean force, boolean history) {
            this(force, history, false);
        }

        @Override
        public Optional<Operation> forSubjobsAndChildren() {
            // The subjobs and children of a deleted job are ended anyway, but with their kill_delay, which a forced
            // delete must skip.
            return force || history ? Optional.of(new Delete(true, false, true)) : Optional.empty();
        }

        @Override
        public boolean acceptsSubjobIds() {
            return true;
        }
    }

    /** Adds holds. */
    public record Hold(Holds holds) implements Operation {
        @Override
        public Optional<Operation> forSubjobsAndChildren() {
            return Optional.of(this);
        }
    }

    /**
     * An operation that makes its own changes to an unfinished job. The caller is known to have at least the owner's
     * role.
     */
    public non-sealed interface CustomOperation extends Operation {
        void apply(Transaction transaction, AuthenticatedCaller caller, Job job);
    }

    /**
     * Removes holds.
     *
     * @param inherited whether the job is reached through its array or parent, and was not named
     */
    public record Release(Holds holds, boolean inherited) implements Operation {
        public Release(Holds holds) {
            this(holds, false);
        }

        @Override
        public Optional<Operation> forSubjobsAndChildren() {
            return Optional.of(new Release(holds, true));
        }

        /**
         * Releasing all jobs reaches a child twice: directly and through its parent. A release of o through the parent
         * therefore skips a child that has a restore hold; otherwise the two releases would also remove its operator
         * hold.
         */
        Holds remainingHolds(Job job) {
            boolean keepsRestoreHold =
                    inherited && !job.isSubjob() && job.holds().has(Holds.RESTORE) && !holds.has(Holds.RESTORE);
            return job.holds().afterRelease(keepsRestoreHold ? holds.minus(Holds.OPERATOR) : holds);
        }
    }

    @Override
    public List<ProblemDetails> decide(Transaction transaction) {
        List<ProblemDetails> problems = new ArrayList<>();
        for (long id : ids) {
            try {
                apply(transaction, id);
            } catch (Refusal refusal) {
                problems.add(ProblemDetails.of(
                        refusal, JobIds.format(id, transaction.state().server().name())));
            }
        }
        return problems;
    }

    private void apply(Transaction transaction, long id) {
        Optional<Job> live = transaction.state().jobOrSubjob(id);
        boolean inLiveArray = JobIds.isSubjob(id)
                && transaction.state().job(JobIds.numberOf(id)).isPresent();
        Job job = live.or(() -> Optional.ofNullable(known.get(id)))
                .orElseThrow((inLiveArray ? ErrorCode.INVALID_REQUEST : ErrorCode.UNKNOWN_JOB)::refusal);
        Role role = caller.roleFor(job, transaction.roleOf(caller));
        boolean purgesHistory = operation instanceof Delete delete && delete.history();
        // A subjob's history is removed only together with its array's.
        if (live.isEmpty() && (!purgesHistory || job.isSubjob())) {
            throw (inLiveArray || purgesHistory ? ErrorCode.SUBJOB_FINISHED : ErrorCode.JOB_FINISHED).refusal();
        }
        requireRole(role, Role.OWNER);
        if (operation instanceof Hold hold) {
            requireRole(role, hold.holds().requiredRole());
            changeHolds(transaction, job, job.holds().plus(hold.holds()), job.dependencies(), ChangeAction.HELD);
        } else if (operation instanceof Release release) {
            requireRole(role, release.holds().requiredRole());
            Dependencies kept = release.holds().requiredRole() == Role.MANAGER
                    ? job.dependencies().withoutBlocking()
                    : job.dependencies();
            changeHolds(transaction, job, release.remainingHolds(job), kept, ChangeAction.RELEASED);
        } else if (operation instanceof CustomOperation customOperation) {
            if (job.isSubjob() && !customOperation.acceptsSubjobIds()) {
                throw ErrorCode.INVALID_REQUEST.refusal();
            }
            customOperation.apply(transaction, caller, job);
        } else if (operation instanceof Delete delete && live.isPresent()) {
            delete(transaction, delete.quiet() ? withoutMail(job) : job, delete.force() || purgesHistory);
        }
        if (purgesHistory && !job.isSubjob() && transaction.state().job(id).isEmpty()) {
            transaction.change(new Change.RemoveJob(id), ChangeAction.DELETED, caller.actor());
        }
    }

    static Job withoutMail(Job job) {
        return job.withSpec(job.spec().with(job.spec().options().with(JobAttributes.MAIL_POINTS, "n")));
    }

    private void changeHolds(
            Transaction transaction, Job job, Holds holds, Dependencies dependencies, ChangeAction action) {
        if (!holds.equals(job.holds()) || !dependencies.equals(job.dependencies())) {
            transaction.put(
                    job.withHolds(holds, transaction.now())
                            .withDependencies(dependencies, transaction.now())
                            .withComment(job.isPending() && !holds.has(Holds.RESTORE) ? null : job.comment()),
                    action,
                    caller.actor());
        }
    }

    private void delete(Transaction transaction, Job job, boolean force) {
        if (transaction.state().job(job.id()).isEmpty()) {
            JobCompletion.deleteUnstartedSubjobs(
                    transaction,
                    transaction.state().job(JobIds.numberOf(job.id())).orElseThrow(),
                    ArrayIndices.single(JobIds.indexOf(job.id())),
                    caller.actor());
        } else if (job.activeRun().isEmpty() || force) {
            RunCompletion.delete(transaction, job, caller.actor());
        } else if (!(job.state() instanceof JobState.Exiting exiting) || exiting.requeue()) {
            transaction.put(
                    job.withState(
                                    new JobState.Exiting(job.activeRun().orElseThrow(), caller.text(), false),
                                    transaction.now())
                            .withComment(null),
                    ChangeAction.STOPPING,
                    caller.actor());
        }
    }

    static void requireRole(Role role, Role needed) {
        if (!role.isAtLeast(needed)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
    }
}
