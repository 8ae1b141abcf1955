package org.partita.server.machine.job;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.partita.core.api.Problem;
import org.partita.core.attribute.Role;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.job.Holds;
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
    public sealed interface Operation {}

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
    }

    /** Adds holds. */
    public record Hold(Holds holds) implements Operation {}

    /** One that decides for itself what becomes of an unfinished job. The caller is its owner at least. */
    public non-sealed interface OnJob extends Operation {
        void apply(Step step, Caller caller, Job job);
    }

    /** Removes holds. */
    public record Release(Holds holds) implements Operation {}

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
        Optional<Job> live = step.state().job(id);
        Job job = live.or(() -> Optional.ofNullable(known.get(id))).orElseThrow(ErrorCode.UNKNOWN_JOB::refusal);
        Role role = caller.roleFor(job, step.role(caller));
        boolean erases = operation instanceof Delete delete && delete.history();
        if (live.isEmpty() && !erases) {
            throw ErrorCode.JOB_FINISHED.refusal();
        }
        require(role, Role.OWNER);
        if (operation instanceof Hold hold) {
            require(role, hold.holds().neededRole());
            changeHolds(step, job, job.holds().plus(hold.holds()), Action.HELD);
        } else if (operation instanceof Release release) {
            require(role, release.holds().neededRole());
            changeHolds(step, job, job.holds().minus(release.holds()), Action.RELEASED);
        } else if (operation instanceof OnJob onJob) {
            onJob.apply(step, caller, job);
        } else if (operation instanceof Delete delete && live.isPresent()) {
            delete(step, delete.quiet() ? withoutMail(job) : job, delete.force() || erases);
        }
        if (erases) {
            step.change(new Change.RemoveJob(id), Action.DELETED, caller.text());
        }
    }

    private static Job withoutMail(Job job) {
        return job.withSpec(job.spec().with(job.spec().options().with(JobAttributes.MAIL_POINTS, "n")));
    }

    private void changeHolds(Step step, Job job, Holds holds, Action action) {
        if (!holds.equals(job.holds())) {
            step.put(job.withHolds(holds, step.now()).withComment(null), action, caller.text());
        }
    }

    private void delete(Step step, Job job, boolean force) {
        if (job.isPending() || force) {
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
