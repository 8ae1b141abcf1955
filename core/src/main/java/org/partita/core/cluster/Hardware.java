package org.partita.core.cluster;

/**
 * What a mom found on its machine.
 *
 * @param host the host that the node is part of
 * @param pcpus the CPUs that the machine has
 * @param ncpus the CPUs that the mom offers
 * @param life changes when the mom may have lost its memory of jobs: after a reboot, or with a new spool
 */
public record Hardware(String host, String arch, int pcpus, int ncpus, long memBytes, String version, String life) {}
