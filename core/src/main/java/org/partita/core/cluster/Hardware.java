package org.partita.core.cluster;

import java.util.List;

/**
 * What a mom found on its machine.
 *
 * @param host the host that the node is part of
 * @param pcpus the CPUs that the machine has
 * @param ncpus the CPUs that the mom offers
 * @param life changes when the mom may have lost its memory of jobs: after a reboot, or with a new spool
 * @param equipment the sockets, cores and GPUs behind what the node offers
 * @param containment how its mom holds jobs to their requests, in words
 * @param vnodes the parts that the host is divided into, in which case this node offers nothing itself
 */
public record Hardware(
        String host,
        String arch,
        int pcpus,
        int ncpus,
        long memBytes,
        String version,
        String life,
        Equipment equipment,
        String containment,
        List<Vnode> vnodes) {
    /** The resource that counts GPUs. As in PBS it is not built in, but the first mom that has a GPU defines it. */
    public static final String NGPUS = "ngpus";

    /** A count of 0 is also one that is not known. */
    public record Equipment(int sockets, int cores, int gpus) {
        public static final Equipment NONE = new Equipment(0, 0, 0);
    }

    public record Vnode(String name, int ncpus, long memBytes, Equipment equipment) {}

    public Hardware(String host, String arch, int pcpus, int ncpus, long memBytes, String version, String life) {
        this(host, arch, pcpus, ncpus, memBytes, version, life, Equipment.NONE, "", List.of());
    }

    public List<String> vnodeNames() {
        return vnodes.stream().map(Vnode::name).toList();
    }

    public Hardware inLife(String other) {
        return new Hardware(host, arch, pcpus, ncpus, memBytes, version, other, equipment, containment, vnodes);
    }

    /** The same machine as one of its vnodes shows it. */
    public Hardware of(Vnode vnode) {
        return new Hardware(
                host,
                arch,
                pcpus,
                vnode.ncpus(),
                vnode.memBytes(),
                version,
                life,
                vnode.equipment(),
                containment,
                List.of());
    }
}
