package org.partita.sched.plan;

import org.partita.sched.order.Candidate;

/** Tries a job again with the nodes that other partitions offer, unless victims are already making room for it. */
record BorrowStrategy(Preemptor preemptor, StartStrategy onMoreNodes) implements StartStrategy {
    @Override
    public Outcome tryToStart(Candidate candidate) {
        return candidate
                .requirements()
                .withBorrowedNodes()
                .filter(wider -> !preemptor.isAwaitingVictims(candidate))
                .map(wider -> onMoreNodes.tryToStart(candidate.withRequirements(candidate.job(), wider)))
                .orElse(Outcome.NOT_STARTED);
    }
}
