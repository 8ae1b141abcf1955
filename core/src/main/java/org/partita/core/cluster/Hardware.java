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
        List<Vnode> vnodes,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Advice advice) {
    /** The resource that counts GPUs. As in PBS it is not built in, but the first mom that has a GPU defines it. */
    public static final String NGPUS = "ngpus";

    /**
     * A count of 0 is also one that is not known.
     *
     * @param gpus those that work
     * @param expectedGpus how many there should be. The server gives it to each node of a host that has or has had GPUs
     */
    public record Equipment(
            int sockets, int cores, int gpus, @Nullable Integer expectedGpus) {
        public static final Equipment NONE = new Equipment(0, 0, 0);

        public Equipment(int sockets, int cores, int gpus) {
            this(sockets, cores, gpus, null);
        }

        public Equipment withGpus(int working, int expected) {
            return new Equipment(sockets, cores, working, expected);
        }

        /** Whether ngpus stands for devices here. Elsewhere it is an ordinary resource. */
        public boolean countsGpus() {
            return gpus > 0 || expectedGpus != null;
        }

        public int mostGpus() {
            return expectedGpus == null ? gpus : expectedGpus;
        }
    }

    public record Vnode(String name, int ncpus, long memBytes, Equipment equipment) {}

    /**
     * What follows from the mom's config files.
     *
     * @param busy why the node takes no new jobs; absent if it does
     * @param refused each line or hook that the mom leaves out, and why
     */
    public record Advice(@Nullable String busy, List<String> refused) {
        public static final Advice NONE = new Advice(null, List.of());
    }

    public Hardware(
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
        this(host, arch, pcpus, ncpus, memBytes, version, life, equipment, containment, vnodes, null);
    }

    public Hardware(String host, String arch, int pcpus, int ncpus, long memBytes, String version, String life) {
        this(host, arch, pcpus, ncpus, memBytes, version, life, Equipment.NONE, "", List.of());
    }

    public List<String> vnodeNames() {
        return vnodes.stream().map(Vnode::name).toList();
    }

    public Hardware inLife(String other) {
        return new Hardware(host, arch, pcpus, ncpus, memBytes, version, other, equipment, containment, vnodes, advice);
    }

    public Hardware with(Equipment own, List<Vnode> parts) {
        return new Hardware(host, arch, pcpus, ncpus, memBytes, version, life, own, containment, parts, advice);
    }

    public Hardware with(Advice given) {
        return new Hardware(
                host,
                arch,
                pcpus,
                ncpus,
                memBytes,
                version,
                life,
                equipment,
                containment,
                vnodes,
                given.equals(Advice.NONE) ? null : given);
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
                List.of(),
                advice);
    }
}
