package org.partita.core.job;

import org.partita.core.value.Resources;

/**
 * One start of a job.
 *
 * @param pooled what it takes from its queue and from the server
 * @param sched the scheduler that proposed it
 */
public record Run(Placement placement, Resources pooled, String sched, long eligibleAt, long startedAt) {}
