package org.partita.server.machine.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.api.Problem;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Dependencies;
import org.partita.core.job.Holds;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.state.Change;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/**
 * Applies one operation to several jobs, and replies with a problem for each that it refuses.
 *
 * @param known these jobs as the edge found them, live or in history
 */
public record JobControl(Caller caller, Operation operation, List<Long> ids, Map<Long, Job> known)
        implements Command<List<Problem>> {
    /** Keeps one step short. The edge sends longer lists in slices. */
    public static final int MOST_JOBS = 1000;

    /** What to do. */
    public sealed interface Operation {
        /** What is then done to the job's members, if anything. */
        default Optional<Operation> forMembers() {
            return Optional.empty();
        }

        /** Whether that is done to a parent's children, as it is to an array's subjobs. */
        default boolean reachesChildren() {
            return true;
        }

        /** Whether a caller may name a subjob for it. One that has yet to start is not stored, and must not be put as it is. */
        default boolean takesSubjobs() {
            return false;
        }

        /** The other jobs that it names, which the edge then looks up. */
        default List<Long> relatives() {
            return List.of();
        }

        default Operation with(Relatives found) {
            return this;
        }
    }

    /**
     * Deletes a job.
     *
     * @param force finish it without waiting for its mom
     * @param history remove it from history as well, if it is finished by the end of this step
     * @param quiet turn its mail off
     */
    public record Delete(boolean force, boolean history, boolean quiet) implements Operation {
        public Delete(boolean force, boolean history) {
            this(force, history, false);
        }

        @Override
        public Optional<Operation> forMembers() {
            // The members of a deleted job go by themselves, but with their kill_delay.
            return force || history ? Optional.of(new Delete(true, false, true)) : Optional.empty();
        }

        @Override
        public boolean takesSubjobs() {
            return true;
        }
    }

    /** Adds holds. */
    public record Hold(Holds holds) implements Operation {
        @Override
        public Optional<Operation> forMembers() {
            return Optional.of(this);
        }
    }

    /** One that decides for itself what becomes of an unfinished job. The caller is its owner at least. */
    public non-sealed interface OnJob extends Operation {
        void apply(Step step, Caller caller, Job job);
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
        public Optional<Operation> forMembers() {
            return Optional.of(new Release(holds, true));
        }

        /** A release of all jobs reaches a child twice. Through its parent, o therefore leaves a restore's hold, and so the one behind it. */
        Holds leaves(Job job) {
            boolean sparesRestore =
                    inherited && !job.isSubjob() && job.holds().has(Holds.RESTORE) && !holds.has(Holds.RESTORE);
            return job.holds().afterRelease(sparesRestore ? holds.minus(Holds.OPERATOR) : holds);
        }
    }

    @Override
    public List<Problem> decide(Step step) {
        List<Problem> problems = new ArrayList<>();
        for (long id : ids) {
            try {
                apply(step, id);
            } catch (Refusal refusal) {
                problems.add(Problem.of(
                        refusal, JobIds.format(id, step.state().server().name())));
            }
        }
        return problems;
    }

    private void apply(Step step, long id) {
        Optional<Job> live = step.state().jobOrSubjob(id);
        boolean inLiveArray =
                JobIds.isSubjob(id) && step.state().job(JobIds.numberOf(id)).isPresent();
        Job job = live.or(() -> Optional.ofNullable(known.get(id)))
                .orElseThrow((inLiveArray ? ErrorCode.INVALID_REQUEST : ErrorCode.UNKNOWN_JOB)::refusal);
        Role role = caller.roleFor(job, step.role(caller));
        boolean erases = operation instanceof Delete delete && delete.history();
        // A subjob's record goes only with its array's.
        if (live.isEmpty() && (!erases || job.isSubjob())) {
            throw (inLiveArray || erases ? ErrorCode.SUBJOB_FINISHED : ErrorCode.JOB_FINISHED).refusal();
        }
        require(role, Role.OWNER);
        if (operation instanceof Hold hold) {
            require(role, hold.holds().neededRole());
            changeHolds(step, job, job.holds().plus(hold.holds()), job.dependencies(), Action.HELD);
        } else if (operation instanceof Release release) {
            require(role, release.holds().neededRole());
            Dependencies kept = release.holds().neededRole() == Role.MANAGER
                    ? job.dependencies().waived()
                    : job.dependencies();
            changeHolds(step, job, release.leaves(job), kept, Action.RELEASED);
        } else if (operation instanceof OnJob onJob) {
            if (job.isSubjob() && !onJob.takesSubjobs()) {
                throw ErrorCode.INVALID_REQUEST.refusal();
            }
            onJob.apply(step, caller, job);
        } else if (operation instanceof Delete delete && live.isPresent()) {
            delete(step, delete.quiet() ? withoutMail(job) : job, delete.force() || erases);
        }
        if (erases && !job.isSubjob() && step.state().job(id).isEmpty()) {
            step.change(new Change.RemoveJob(id), Action.DELETED, caller.text());
        }
    }

    static Job withoutMail(Job job) {
        return job.withSpec(job.spec().with(job.spec().options().with(JobAttributes.MAIL_POINTS, "n")));
    }

    private void changeHolds(Step step, Job job, Holds holds, Dependencies dependencies, Action action) {
        if (!holds.equals(job.holds()) || !dependencies.equals(job.dependencies())) {
            step.put(
                    job.withHolds(holds, step.now())
                            .withDependencies(dependencies, step.now())
                            .withComment(job.isPending() && !holds.has(Holds.RESTORE) ? null : job.comment()),
                    action,
                    caller.text());
        }
    }

    private void delete(Step step, Job job, boolean force) {
        if (step.state().job(job.id()).isEmpty()) {
            Closing.skip(
                    step,
                    step.state().job(JobIds.numberOf(job.id())).orElseThrow(),
                    Indices.just(JobIds.indexOf(job.id())),
                    caller.text());
        } else if (job.activeRun().isEmpty() || force) {
            Endings.delete(step, job, caller.text());
        } else if (!(job.state() instanceof JobState.Exiting exiting) || exiting.requeue()) {
            step.put(
                    job.in(new JobState.Exiting(job.activeRun().orElseThrow(), caller.text(), false), step.now())
                            .withComment(null),
                    Action.STOPPING,
                    caller.text());
        }
    }

    static void require(Role role, Role needed) {
        if (!role.covers(needed)) {
            throw ErrorCode.UNAUTHORIZED.refusal();
        }
    }
}
