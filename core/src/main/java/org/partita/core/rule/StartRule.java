package org.partita.core.rule;

import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.Placement;
import org.partita.core.state.ClusterState;

/**
 * One rule that can keep a queued job from starting. The server checks every start against it, and the planner asks
 * its gate, so the reason that it returns becomes the job's comment and the answer of qwhy.
 *
 * <p>A rule holds no state. Most override only {@link #check}.
 */
public interface StartRule {
    /** How the planner obeys a rule. */
    enum Kind {
        /** Its gate stays shut until an admin or the job's owner acts, so the job gets no estimated start. */
        LASTING,
        /** Its gate opens by itself, so estimates of later starts ignore it. */
        TEMPORARY,
        /** It needs no gate, because the planner already chooses nodes and times that satisfy it. */
        PLANNED
    }

    /**
     * Returns why a job may not start now on any nodes. The planner then skips the rest of its {@link JobClass},
     * so the answer must be the same for all the jobs of a class.
     */
    default Optional<Reason> check(ClusterState state, Job job, long now) {
        return Optional.empty();
    }

    /** Returns why a job may not start now with this placement. Only the server asks this. */
    default Optional<Reason> checkPlacement(ClusterState state, Job job, Placement placement, long now) {
        return Optional.empty();
    }

    /** Returns the gate for one pass. Override this if the pass's own starts, which the state lacks, count too. */
    default StartGate gate(ClusterState state, long now) {
        return (jobClass, job) -> check(state, job, now);
    }

    default Kind kind() {
        return Kind.LASTING;
    }

    /** Whether the rule also holds when an operator starts the job with qrun. */
    default boolean appliesToQrun(ClusterState state, Job job) {
        return true;
    }
}
