package org.partita.mom.contain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.EndCause;
import org.partita.mom.launch.ShepherdFields;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.GpuScan;
import org.partita.mom.machine.OfferedResources;
import org.partita.mom.run.CannotStartException;

/**
 * Chooses a run's GPUs, denies it access to the others, and works out its CUDA_VISIBLE_DEVICES. It adds these fields to
 * the run's bounds: {@code gpu} and {@code gpu_id}, the index and the id of each GPU; {@code gpus}, their CUDA names;
 * and {@code root_gpus}, the names for root if those differ.
 */
final class GpuAllocator {
    final DeviceAllocations allocations = new DeviceAllocations();

    private final List<Gpu> offered;
    private final boolean canDenyDevices;
    private GpuScan scan;

    /** The number of GPUs that a run needs on one node. */
    record Demand(OfferedResources node, long count) {}

    GpuAllocator(List<Gpu> offered, boolean canDenyDevices) {
        this.offered = offered;
        this.canDenyDevices = canDenyDevices;
        scan = new GpuScan(offered.stream().filter(Gpu::isNvidia).toList(), Set.of());
    }

    void updateScan(GpuScan latest) {
        scan = latest;
    }

    List<Gpu> workingGpus(OfferedResources node) {
        return scan.workingGpus(node.gpus());
    }

    /**
     * Assigns GPUs to a run.
     *
     * @throws CannotStartException instead of assigning a GPU that is lost or that a running job has
     */
    void allocate(RunId run, List<Demand> demands, JobCgroupSettings cgroups, ShepherdFields bounds) {
        List<Gpu> given = new ArrayList<>();
        demands.forEach(demand -> given.addAll(choose(demand, given)));
        given.sort(Comparator.comparingInt(Gpu::index));
        allocations.allocate(run, given.stream().map(Gpu::index).toList());
        given.forEach(gpu -> bounds.add("gpu", gpu.index()).add("gpu_id", gpu.id()));

        List<String> own = given.stream().flatMap(gpu -> gpu.devices().stream()).toList();
        List<String> others = Stream.concat(offered.stream(), scan.nvidiaGpus().stream())
                .flatMap(gpu -> gpu.devices().stream())
                .filter(device -> !own.contains(device))
                .distinct()
                .toList();
        if (!others.isEmpty()) {
            cgroups.denyDevices(others);
        }
        addCudaNames(given, bounds);
    }

    /**
     * Matches GPUs by id, since the indices shift when a card is missing after a restart. Bounds files from 0.1.0 have
     * only indices.
     */
    void recover(RunId run, ShepherdFields bounds) {
        List<String> ids = bounds.all("gpu_id");
        allocations.allocate(
                run,
                ids.isEmpty()
                        ? bounds.all("gpu").stream().map(Integer::valueOf).toList()
                        : offered.stream()
                                .filter(gpu -> ids.contains(gpu.id()))
                                .map(Gpu::index)
                                .toList());
    }

    /** With most drivers a process can use only one MIG instance, so a request for several GPUs prefers whole cards. */
    private List<Gpu> choose(Demand demand, List<Gpu> chosen) {
        List<Integer> candidates = workingGpus(demand.node).stream()
                .filter(gpu -> !chosen.contains(gpu))
                .sorted(Comparator.comparing(gpu -> demand.count > 1 && gpu.kind() == Gpu.Kind.MIG_INSTANCE))
                .map(Gpu::index)
                .toList();
        List<Integer> free = allocations.chooseFree(candidates, demand.count);
        if (free.size() < demand.count) {
            throw new CannotStartException(
                    EndCause.DECLINED,
                    "it needs ngpus=" + demand.count + ", and " + demand.node.name() + " has " + free.size() + " free");
        }
        return free.stream().map(offered::get).toList();
    }

    /**
     * CUDA numbers only the GPUs that a process can open, so if the others are denied, a job's own are numbered from 0.
     */
    private void addCudaNames(List<Gpu> given, ShepherdFields bounds) {
        String hostWideNames = JobCgroupSettings.commaSeparated(
                given.stream().map(this::hostWideCudaName).toList());
        boolean isolated = canDenyDevices && given.stream().allMatch(Gpu::canBeIsolated);
        bounds.add(
                "gpus",
                isolated
                        ? JobCgroupSettings.commaSeparated(
                                IntStream.range(0, given.size()).boxed().toList())
                        : hostWideNames);
        // The driver gives root every instance of a card that it can open.
        if (given.stream().anyMatch(gpu -> gpu.kind() == Gpu.Kind.MIG_INSTANCE)) {
            bounds.add("root_gpus", hostWideNames);
        }
    }

    /** When MIG instances exist, the meaning of an index depends on the driver's version, so the UUID is used. */
    private String hostWideCudaName(Gpu gpu) {
        if (gpu.uuid() != null
                && Stream.concat(offered.stream(), scan.nvidiaGpus().stream())
                        .anyMatch(other -> other.kind() == Gpu.Kind.MIG_INSTANCE)) {
            return gpu.uuid();
        }
        return Integer.toString(
                gpu.isNvidia()
                        ? scan.nvidiaGpus().stream().map(Gpu::id).toList().indexOf(gpu.id())
                        : gpu.index());
    }
}
