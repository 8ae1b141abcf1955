package org.partita.mom.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A machine's GPUs as they are now.
 *
 * @param nvidia all of NVIDIA's that work, offered or not, in the order of the PCI bus
 * @param lost the indices of the offered GPUs that are not there
 */
public record GpuSurvey(List<Gpu> nvidia, Set<Integer> lost) {
    /** It asks the driver, and may wait for that. */
    public static GpuSurvey take(Path root, List<Gpu> offered) throws IOException {
        List<Gpu> nvidia = offered.isEmpty() ? List.of() : new NvidiaDriver(root).scan();
        Set<String> ids = nvidia.stream().map(Gpu::id).collect(Collectors.toSet());
        return new GpuSurvey(
                nvidia,
                offered.stream()
                        .filter(gpu -> switch (gpu.kind()) {
                            case CARD, INSTANCE -> !ids.contains(gpu.id());
                            case FILE -> Files.notExists(Path.of(gpu.id()));
                            case COUNTED -> false;
                        })
                        .map(Gpu::index)
                        .collect(Collectors.toSet()));
    }

    public List<Gpu> working(List<Gpu> offered) {
        return offered.stream().filter(gpu -> !lost.contains(gpu.index())).toList();
    }
}
