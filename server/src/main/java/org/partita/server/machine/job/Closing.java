package org.partita.server.machine.job;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Outcome;
import org.partita.core.job.Usage;
import org.partita.server.machine.Action;
import org.partita.server.machine.Step;

/** Finishes a job once its members have, and then the job that it is a member of, if that waited only for it. */
final class Closing {
    private static final int FAILED = 1;
    private static final int COULD_NOT_RUN = 2;

    private Closing() {}

    /** For a job that has nothing left to run itself. */
    static void close(Step step, Job job, Outcome own, String actor) {
        Job done = job.array() == null ? job : job.withArray(job.array().exhausted());
        Job begun = done.in(new JobState.Begun(job.lastRun().orElse(null), own), step.now());
        if (!step.state().kin().membersOf(job.id()).isEmpty()) {
            step.put(begun, Action.STOPPING, actor);
            return;
        }
        for (Job next = begun; next != null; ) {
            next = finish(step, next, next.id() == job.id() ? own.finishedAt() : step.now(), actor);
        }
    }

    /** Deleting a subjob that has yet to start counts as its failure. */
    static void skip(Step step, Job array, Indices indices, String by) {
        Job rest = array.withArray(requireNonNull(array.array()).without(indices))
                .withMembersStatus(Math.max(FAILED, array.membersStatus()));
        if (rest.copies() == array.copies()) {
            return;
        }
        if (rest.copies() > 0) {
            step.put(rest, Action.CHANGED, by);
        } else {
            close(step, rest, new Outcome(step.now(), 0, Usage.NONE, array.hasStarted() ? null : by), by);
        }
    }

    /** Gives the job above, if that can finish now. */
    private static @Nullable Job finish(Step step, Job job, long at, String actor) {
        JobState.Begun begun = (JobState.Begun) job.state();
        Outcome outcome = new Outcome(
                at,
                exitStatus(job, begun.own()),
                begun.own().usage(),
                begun.own().deletedBy(),
                begun.own().stagedOut());
        step.put(job.in(new JobState.Finished(begun.run(), outcome), step.now()), Action.FINISHED, actor);
        Job head = job.head().stream()
                .boxed()
                .flatMap(id -> step.state().job(id).stream())
                .findFirst()
                .orElse(null);
        if (head == null) {
            return null;
        }
        Job told = head.withMembersStatus(Math.max(head.membersStatus(), statusOf(outcome)));
        if (head.state() instanceof JobState.Begun
                && step.state().kin().membersOf(head.id()).isEmpty()) {
            return told;
        }
        if (told.membersStatus() != head.membersStatus()) {
            step.put(told, Action.ADVANCED, actor);
        }
        return null;
    }

    private static @Nullable Integer exitStatus(Job job, Outcome own) {
        if (!job.isArray()) {
            return own.exitStatus();
        }
        return job.hasStarted() ? Math.max(job.membersStatus(), own.deletedBy() == null ? 0 : FAILED) : null;
    }

    private static int statusOf(Outcome outcome) {
        if (outcome.isSuccess()) {
            return 0;
        }
        return outcome.exitStatus() != null && outcome.exitStatus() < 0 ? COULD_NOT_RUN : FAILED;
    }
}
