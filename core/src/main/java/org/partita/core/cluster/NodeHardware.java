package org.partita.core.cluster;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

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
 * @param advice absent if the mom has nothing to add
 */
public record NodeHardware(
        String host,
        String arch,
        int pcpus,
        int ncpus,
        long memBytes,
        String version,
        String life,
        DeviceCounts equipment,
        String containment,
        List<Vnode> vnodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Advice advice) {
    /** The resource that counts GPUs. As in PBS it is not built in, but the first mom that has a GPU defines it. */
    public static final String NGPUS = "ngpus";

    /**
     * The numbers of sockets, cores and GPUs. A count of 0 can also mean unknown.
     *
     * @param gpus the GPUs that work
     * @param expectedGpus how many GPUs there should be. The server sets it on each node of a host that has or has had
     *     GPUs
     */
    public record DeviceCounts(
            int sockets, int cores, int gpus, @Nullable Integer expectedGpus) {
        public static final DeviceCounts NONE = new DeviceCounts(0, 0, 0);

        public DeviceCounts(int sockets, int cores, int gpus) {
            this(sockets, cores, gpus, null);
        }

        public DeviceCounts withGpus(int working, int expected) {
            return new DeviceCounts(sockets, cores, working, expected);
        }

        /** Whether ngpus counts real devices on this node. On other nodes it is an ordinary resource. */
        public boolean hasGpuDevices() {
            return gpus > 0 || expectedGpus != null;
        }

        public int maxGpus() {
            return expectedGpus == null ? gpus : expectedGpus;
        }
    }

    public record Vnode(String name, int ncpus, long memBytes, DeviceCounts equipment) {}

    /**
     * What follows from the mom's config files.
     *
     * @param busy why the node takes no new jobs; absent if it does
     * @param refused each line or hook that the mom leaves out, and why
     */
    public record Advice(@Nullable String busy, List<String> refused) {
        public static final Advice NONE = new Advice(null, List.of());
    }

    public NodeHardware(
            String host,
            String arch,
            int pcpus,
            int ncpus,
            long memBytes,
            String version,
            String life,
            DeviceCounts equipment,
            String containment,
            List<Vnode> vnodes) {
        this(host, arch, pcpus, ncpus, memBytes, version, life, equipment, containment, vnodes, null);
    }

    public NodeHardware(String host, String arch, int pcpus, int ncpus, long memBytes, String version, String life) {
        this(host, arch, pcpus, ncpus, memBytes, version, life, DeviceCounts.NONE, "", List.of());
    }

    public List<String> vnodeNames() {
        return vnodes.stream().map(Vnode::name).toList();
    }

    public NodeHardware withIncarnation(String other) {
        return new NodeHardware(
                host, arch, pcpus, ncpus, memBytes, version, other, equipment, containment, vnodes, advice);
    }

    public NodeHardware with(DeviceCounts own, List<Vnode> parts) {
        return new NodeHardware(host, arch, pcpus, ncpus, memBytes, version, life, own, containment, parts, advice);
    }

    public NodeHardware with(Advice given) {
        Advice kept = given.equals(Advice.NONE) ? null : given;
        return new NodeHardware(
                host, arch, pcpus, ncpus, memBytes, version, life, equipment, containment, vnodes, kept);
    }

    /** Returns this machine's hardware with the CPUs, memory and devices of one of its vnodes. */
    public NodeHardware forVnode(Vnode vnode) {
        return new NodeHardware(
                host,
                arch,
                pcpus,
                vnode.ncpus(),
                vnode.memBytes(),
                version,
                life,
                vnode.equipment(),
                containment,
                List.of(),
                advice);
    }
}
