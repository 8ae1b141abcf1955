package org.partita.sched.view;

import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Reason;
import org.partita.sched.place.Assignment;
import org.partita.sched.place.Demand;
import org.partita.sched.policy.Hours;
import org.partita.sched.timeline.Length;

/**
 * What each job of a class asks for, in the planner's terms.
 *
 * @param ownDepth its queue's backfill_depth
 * @param never why it could not start however much were free
 * @param resumes where a suspended job goes on
 */
public record Ask(
        Queue queue,
        long queuePriority,
        Optional<Long> ownDepth,
        Hours hours,
        Demand demand,
        Length length,
        Optional<Reason> never,
        Optional<Assignment> resumes) {}
