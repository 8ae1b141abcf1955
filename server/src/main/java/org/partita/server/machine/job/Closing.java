package org.partita.server.machine.job;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Indices;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Members;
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
            step.put(begun, Action.LINGERING, actor);
            return;
        }
        for (Job next = begun; next != null; ) {
            next = finish(step, next, next.id() == job.id() ? own.finishedAt() : step.now(), actor);
        }
    }

    /** Deleting a subjob that has yet to start counts as its failure. */
    static void skip(Step step, Job array, Indices indices, String by) {
        Job rest = array.withArray(requireNonNull(array.array()).without(indices))
                .withMembers(array.members().withStatusAtLeast(FAILED));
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
        Outcome own = begun.own();
        List<Members.Failure> failed = own.isSuccess() ? job.members().unseen() : List.of();
        Outcome outcome = new Outcome(
                at,
                failed.isEmpty() ? exitStatus(job, own) : Integer.valueOf(FAILED),
                own.usage(),
                own.deletedBy(),
                job.undelivered().isEmpty() ? own.stagedOut() : Boolean.FALSE);
        Job finished = job.in(new JobState.Finished(begun.run(), outcome), step.now());
        step.put(
                failed.isEmpty()
                        ? finished
                        : finished.withComment("failed because its child "
                                + JobIds.format(
                                        failed.get(0).job(),
                                        failed.get(0).array(),
                                        step.state().server().name())
                                + " did"),
                Action.FINISHED,
                actor);
        Job head = job.head().stream()
                .boxed()
                .flatMap(id -> step.state().job(id).stream())
                .findFirst()
                .orElse(null);
        if (head == null) {
            return null;
        }
        Job told = head.withMembers(takingIn(head, job, outcome));
        if (job.isSubjob() && !job.undelivered().isEmpty()) {
            told = told.withUndelivered("subjob " + JobIds.brief(job.id()) + ": "
                    + job.undelivered().get(0));
        }
        if (head.state() instanceof JobState.Begun
                && step.state().kin().membersOf(head.id()).isEmpty()) {
            return told;
        }
        if (!told.members().equals(head.members()) || !told.undelivered().equals(head.undelivered())) {
            step.put(told, Action.ADVANCED, actor);
        }
        return null;
    }

    /** An array that is in no tree sums nothing, which spares it a write for each subjob that succeeds. */
    private static Members takingIn(Job head, Job member, Outcome outcome) {
        Members members = member.isInTree()
                ? head.members()
                        .plus(
                                1 + member.members().finished(),
                                outcome.usage().plus(member.members().used()))
                : head.members();
        if (outcome.isSuccess() || outcome.isDropped() || member.isLeftOverFrom(head)) {
            return members;
        }
        if (head.isArray()) {
            return members.withStatusAtLeast(
                    outcome.exitStatus() != null && outcome.exitStatus() < 0 ? COULD_NOT_RUN : FAILED);
        }
        return head.isDeleted() ? members : members.with(Members.Failure.of(member));
    }

    private static @Nullable Integer exitStatus(Job job, Outcome own) {
        if (!job.isArray()) {
            return own.exitStatus();
        }
        return job.hasStarted() ? Math.max(job.members().status(), own.deletedBy() == null ? 0 : FAILED) : null;
    }
}
