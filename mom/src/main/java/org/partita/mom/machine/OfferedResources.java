package org.partita.mom.machine;

import java.util.List;
import org.partita.core.cluster.NodeHardware;

/**
 * The part of a machine that one node offers.
 *
 * @param cpus the real CPUs behind ncpus; empty if the mom declares more than exist
 */
public record OfferedResources(String name, int ncpus, long memBytes, List<Cpu> cpus, List<Gpu> gpus) {
    public NodeHardware.DeviceCounts deviceCounts() {
        long sockets = cpus.stream().map(Cpu::socket).distinct().count();
        long cores = cpus.stream().map(Cpu::coreKey).distinct().count();
        return new NodeHardware.DeviceCounts((int) sockets, (int) cores, gpus.size());
    }

    public NodeHardware.Vnode toVnode() {
        return new NodeHardware.Vnode(name, ncpus, memBytes, deviceCounts());
    }
}
