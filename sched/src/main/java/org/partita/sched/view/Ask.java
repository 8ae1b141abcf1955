package org.partita.sched.view;

import java.util.Optional;
import org.partita.core.cluster.Queue;
import org.partita.core.fit.Reason;
import org.partita.sched.place.Demand;
import org.partita.sched.timeline.Length;

/**
 * What each job of a class asks for, in the planner's terms.
 *
 * @param never why its queue or the server could never take it
 */
public record Ask(Queue queue, long queuePriority, Demand demand, Length length, Optional<Reason> never) {}
