package org.partita.sched.simulate;

import org.partita.core.job.Job;

/**
 * A job to simulate, either queued or already on nodes.
 *
 * @param runSeconds how long a run takes unless its walltime ends it first. The planner never sees this
 */
public record SimulatedJob(Job job, long runSeconds) {}
