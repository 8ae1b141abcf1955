package org.partita.sched.plan;

import java.util.List;
import java.util.Set;
import org.partita.core.job.RunId;

/**
 * What a pass decides about the nodes that its scheduler lends.
 *
 * @param offers every node on offer
 * @param recalls the guests that must leave
 * @param stableUntil when the passing of time alone may call for another recall; Long.MAX_VALUE if never
 */
public record LendingDecision(Set<String> offers, List<RunId> recalls, long stableUntil) {}
