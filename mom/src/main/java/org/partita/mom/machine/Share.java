package org.partita.mom.machine;

import java.util.List;
import org.partita.core.cluster.Hardware;

/**
 * The part of a machine that one node offers.
 *
 * @param cpus the real CPUs behind ncpus; none if the mom declares more than exist
 */
public record Share(String name, int ncpus, long memBytes, List<Cpu> cpus, List<Gpu> gpus) {
    public Hardware.Equipment equipment() {
        long sockets = cpus.stream().map(Cpu::socket).distinct().count();
        long cores = cpus.stream().map(Cpu::coreKey).distinct().count();
        return new Hardware.Equipment((int) sockets, (int) cores, gpus.size());
    }

    public Hardware.Vnode vnode() {
        return new Hardware.Vnode(name, ncpus, memBytes, equipment());
    }
}
