package org.partita.server.machine.job;

import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Step;

/**
 * What a change to one job does to others. The state itself says what is still due, so it can be done in slices, and
 * is finished after a restart.
 */
public final class Consequences {
    private Consequences() {}

    public static boolean areDue(ClusterState state) {
        return state.kin().nextAbandoned().isPresent()
                || state.dependents().nextDue().isPresent();
    }

    /** Deals with one slice. */
    public static void follow(Step step) {
        ClusterState state = step.state();
        for (int i = 0; i < JobControl.MOST_JOBS && areDue(state); i++) {
            state.kin()
                    .nextAbandoned()
                    .flatMap(state::job)
                    .ifPresentOrElse(
                            member -> abandon(step, member),
                            () -> Linking.settle(
                                    step,
                                    state.dependents()
                                            .nextDue()
                                            .flatMap(state::job)
                                            .orElseThrow()));
        }
    }

    /** Its owner hears of the job above, and not of each member. */
    private static void abandon(Step step, Job member) {
        Job head = step.state().job(member.head().orElseThrow()).orElseThrow();
        String why = "part of job " + step.state().idOf(head.id()) + ", which was "
                + (head.isDeleted() ? "deleted" : "requeued");
        Endings.cutShort(
                step,
                JobControl.withoutMail(member),
                head.deletedBy().orElse(step.site().user() + "@" + step.site().host()),
                why);
    }
}
