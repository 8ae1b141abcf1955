package org.partita.sched.simulate;

import org.partita.core.job.Job;

/**
 * A job to simulate, queued or already on nodes.
 *
 * @param seconds how long a run of it takes unless its walltime ends it first. No planner is ever told
 */
public record Task(Job job, long seconds) {}
