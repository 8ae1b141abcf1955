package org.partita.mom.contain;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.partita.core.job.RunId;
import org.partita.core.wire.FromMom.Cause;
import org.partita.mom.launch.Fields;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.GpuSurvey;
import org.partita.mom.machine.Share;
import org.partita.mom.run.CannotStart;

/**
 * Chooses a run's GPUs, closes the others to it, and names its own for CUDA. It adds these to the run's bounds: {@code gpu} and
 * {@code gpu_id}, the index and the id of each; {@code gpus}, their names; {@code root_gpus}, the names for root if those differ.
 */
final class GpuAllocator {
    final Holdings holdings = new Holdings();

    private final List<Gpu> offered;
    private final boolean canCloseDevices;
    private GpuSurvey survey;

    /** A number of the GPUs of one node. */
    record Demand(Share node, long count) {}

    GpuAllocator(List<Gpu> offered, boolean canCloseDevices) {
        this.offered = offered;
        this.canCloseDevices = canCloseDevices;
        survey = new GpuSurvey(offered.stream().filter(Gpu::isNvidia).toList(), Set.of());
    }

    void surveyed(GpuSurvey latest) {
        survey = latest;
    }

    List<Gpu> working(Share node) {
        return survey.working(node.gpus());
    }

    /** Throws CannotStart rather than give a GPU that is lost, or that a running job has. */
    void give(RunId run, List<Demand> demands, JobCgroups job, Fields bounds) {
        List<Gpu> given = new ArrayList<>();
        demands.forEach(demand -> given.addAll(choose(demand, given)));
        given.sort(Comparator.comparingInt(Gpu::index));
        holdings.hold(run, given.stream().map(Gpu::index).toList());
        given.forEach(gpu -> bounds.add("gpu", gpu.index()).add("gpu_id", gpu.id()));

        List<String> own = given.stream().flatMap(gpu -> gpu.devices().stream()).toList();
        List<String> others = Stream.concat(offered.stream(), survey.nvidia().stream())
                .flatMap(gpu -> gpu.devices().stream())
                .filter(device -> !own.contains(device))
                .distinct()
                .toList();
        if (!others.isEmpty()) {
            job.deny(others);
        }
        name(given, bounds);
    }

    /** Goes by ids, since the indices shift when a card is missing after a restart. The bounds of 0.1.0 have only indices. */
    void recover(RunId run, Fields bounds) {
        List<String> ids = bounds.all("gpu_id");
        holdings.hold(
                run,
                ids.isEmpty()
                        ? bounds.all("gpu").stream().map(Integer::valueOf).toList()
                        : offered.stream()
                                .filter(gpu -> ids.contains(gpu.id()))
                                .map(Gpu::index)
                                .toList());
    }

    /** A process can use only one MIG instance with most drivers, so a demand for several takes whole cards first. */
    private List<Gpu> choose(Demand demand, List<Gpu> chosen) {
        List<Integer> candidates = working(demand.node).stream()
                .filter(gpu -> !chosen.contains(gpu))
                .sorted(Comparator.comparing(gpu -> demand.count > 1 && gpu.kind() == Gpu.Kind.INSTANCE))
                .map(Gpu::index)
                .toList();
        List<Integer> free = holdings.free(candidates, demand.count);
        if (free.size() < demand.count) {
            throw new CannotStart(
                    Cause.DECLINED,
                    "it needs ngpus=" + demand.count + ", and " + demand.node.name() + " has " + free.size() + " free");
        }
        return free.stream().map(offered::get).toList();
    }

    /** CUDA numbers the GPUs that a process can open, so where the others are closed a job's own start from 0. */
    private void name(List<Gpu> given, Fields bounds) {
        String amongAll = JobCgroups.list(given.stream().map(this::nameAmongAll).toList());
        boolean isolated = canCloseDevices && given.stream().allMatch(Gpu::canBeIsolated);
        bounds.add(
                "gpus",
                isolated
                        ? JobCgroups.list(
                                IntStream.range(0, given.size()).boxed().toList())
                        : amongAll);
        // The driver gives root every instance of a card that it can open.
        if (given.stream().anyMatch(gpu -> gpu.kind() == Gpu.Kind.INSTANCE)) {
            bounds.add("root_gpus", amongAll);
        }
    }

    /** Beside MIG instances, what a number means depends on the driver's version. */
    private String nameAmongAll(Gpu gpu) {
        if (gpu.uuid() != null
                && Stream.concat(offered.stream(), survey.nvidia().stream())
                        .anyMatch(other -> other.kind() == Gpu.Kind.INSTANCE)) {
            return gpu.uuid();
        }
        return Integer.toString(
                gpu.isNvidia() ? survey.nvidia().stream().map(Gpu::id).toList().indexOf(gpu.id()) : gpu.index());
    }
}
