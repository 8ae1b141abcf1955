package org.partita.mom.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The result of one scan of a machine's GPUs.
 *
 * @param nvidiaGpus all working NVIDIA GPUs, offered or not, in PCI bus order
 * @param lostIndices the indices of the offered GPUs that are missing
 */
public record GpuScan(List<Gpu> nvidiaGpus, Set<Integer> lostIndices) {
    /** Queries the driver, which may block. */
    public static GpuScan scan(Path root, List<Gpu> offered) throws IOException {
        List<Gpu> nvidia = offered.isEmpty() ? List.of() : new NvidiaDriver(root).scan();
        Set<String> ids = nvidia.stream().map(Gpu::id).collect(Collectors.toSet());
        return new GpuScan(
                nvidia,
                offered.stream()
                        .filter(gpu -> switch (gpu.kind()) {
                            case CARD, MIG_INSTANCE -> !ids.contains(gpu.id());
                            case DEVICE_FILE -> Files.notExists(Path.of(gpu.id()));
                            case SIMULATED -> false;
                        })
                        .map(Gpu::index)
                        .collect(Collectors.toSet()));
    }

    public List<Gpu> workingGpus(List<Gpu> offered) {
        return offered.stream()
                .filter(gpu -> !lostIndices.contains(gpu.index()))
                .toList();
    }
}
