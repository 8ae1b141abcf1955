package org.partita.sched.plan;

import java.util.List;
import java.util.Set;
import org.partita.core.job.RunId;

/**
 * What a pass makes of the nodes that its scheduler lends.
 *
 * @param offers every node on offer
 * @param recalls the guests that must leave
 * @param steadyUntil when time alone may call for another recall; Long.MAX_VALUE if never
 */
public record Lent(Set<String> offers, List<RunId> recalls, long steadyUntil) {}
