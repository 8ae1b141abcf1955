package org.partita.sched.plan;

import org.partita.sched.order.Candidate;

/** Starts or resumes a job on resources that are free now, where it delays no top job and no reservation. */
record FreeNodesStrategy(TentativePlan plan) implements StartStrategy {
    @Override
    public Outcome tryToStart(Candidate candidate) {
        return Outcome.startedIf(plan.start(candidate));
    }
}
