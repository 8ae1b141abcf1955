package org.partita.mom.contain;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;
import org.partita.mom.contain.CgroupHierarchies.Capability;
import org.partita.mom.launch.ShepherdFields;
import org.partita.mom.machine.Cpu;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.GpuScan;
import org.partita.mom.machine.OfferedResources;

/**
 * Decides which CPUs, memory and GPUs of this host each run may use, from its chunks on this mom's nodes.
 *
 * <p>The result is the run's bounds file. It has the fields of {@link JobCgroupSettings}, those of {@link GpuAllocator}, and
 * two more: {@code mem} is the memory limit in bytes, and {@code cpus} lists for each node the assigned CPUs, a space,
 * and the candidate CPUs.
 */
public final class JobContainment {
    private final OfferedResources hostResources;
    private final Map<String, OfferedResources> nodes = new HashMap<>();
    private final CgroupHierarchies cgroups;
    private final BooleanSupplier mayPin;
    private final int machineCpus;
    private final DeviceAllocations cpuAllocations;
    private final GpuAllocator gpuAllocator;
    private final DeviceAllocations gpuAllocations;

    /** What a run has on one node. A run with exclusive use of a node gets all its CPUs. */
    private record NodeClaim(OfferedResources node, long ncpus, long ngpus) {
        static NodeClaim of(OfferedResources node, List<Placement.Part> parts) {
            Resources taken = Placement.takenBy(parts);
            boolean exclusive = parts.stream().anyMatch(part -> part.exclusion() != Placement.Exclusion.NONE);
            long ngpus = taken.get(NodeHardware.NGPUS) instanceof IntegerValue ? taken.amount(NodeHardware.NGPUS) : 0;
            return new NodeClaim(
                    node, Math.max(taken.amount(BuiltInResources.NCPUS), exclusive ? node.ncpus() : 0), ngpus);
        }

        List<Integer> nodeCpus() {
            return node.cpus().stream().map(Cpu::id).toList();
        }
    }

    /**
     * Creates the state for a mom that has no runs yet.
     *
     * @param mayPin whether this mom currently has the offered CPUs to itself
     */
    public JobContainment(
            OfferedResources hostResources,
            List<OfferedResources> vnodes,
            CgroupHierarchies cgroups,
            BooleanSupplier mayPin,
            int machineCpus) {
        this.hostResources = hostResources;
        this.cgroups = cgroups;
        this.mayPin = mayPin;
        this.machineCpus = machineCpus;
        cpuAllocations =
                new DeviceAllocations(hostResources.cpus().stream().collect(Collectors.toMap(Cpu::id, Cpu::coreKey)));
        gpuAllocator = new GpuAllocator(
                hostResources.gpus(), cgroups.parent(Capability.DEVICES).isPresent());
        gpuAllocations = gpuAllocator.allocations;
        nodes.put(hostResources.name(), hostResources);
        vnodes.forEach(vnode -> nodes.put(vnode.name(), vnode));
    }

    /** Describes how each limit is enforced, as in "mem: cgroup v2, ncpus: not enforced". */
    public String summary() {
        String summary = "mem: " + describeMechanism(Capability.MEMORY, "polled") + ", ncpus: "
                + describeMechanism(Capability.CPU_QUOTA, "not enforced") + ", cput: "
                + describeMechanism(Capability.CPU_TIME, "polled") + ", suspension: "
                + describeMechanism(Capability.FREEZER, "signals");
        boolean haveDevices = hostResources.gpus().stream().anyMatch(Gpu::canBeIsolated);
        return hostResources.gpus().isEmpty()
                ? summary
                : summary + ", ngpus: "
                        + (haveDevices ? describeMechanism(Capability.DEVICES, "variable only") : "variable only");
    }

    public List<Gpu> offeredGpus() {
        return hostResources.gpus();
    }

    /** From now on, no run is assigned a GPU that this scan did not find. */
    public void updateGpuScan(GpuScan scan) {
        gpuAllocator.updateScan(scan);
    }

    /** Subtracts the lost GPUs from the hardware that the mom offers when all are present. */
    public NodeHardware withoutLostGpus(NodeHardware full) {
        return full.with(
                full.vnodes().isEmpty() ? withoutLostGpus(hostResources.name(), full.equipment()) : full.equipment(),
                full.vnodes().stream()
                        .map(vnode -> new NodeHardware.Vnode(
                                vnode.name(),
                                vnode.ncpus(),
                                vnode.memBytes(),
                                withoutLostGpus(vnode.name(), vnode.equipment())))
                        .toList());
    }

    private NodeHardware.DeviceCounts withoutLostGpus(String node, NodeHardware.DeviceCounts full) {
        int working = gpuAllocator.workingGpus(requireNonNull(nodes.get(node))).size();
        return working == full.gpus() ? full : full.withGpus(working, full.gpus());
    }

    /**
     * Allocates a run's part of the host, and returns the fields of its bounds file.
     *
     * @throws CannotStartException if too few GPUs are free
     */
    public ShepherdFields allocate(RunId run, Placement placement, ResourceRequest request) {
        List<Placement.Part> parts = placement.parts().stream()
                .filter(part -> nodes.containsKey(part.node()))
                .toList();
        List<NodeClaim> claims = Placement.byNode(parts).stream()
                .map(onNode ->
                        NodeClaim.of(requireNonNull(nodes.get(onNode.get(0).node())), onNode))
                .toList();
        ShepherdFields bounds = new ShepherdFields();
        // The random suffix avoids name clashes between moms and clusters that share a cgroup.
        String name = "partita.%d.%d.%x"
                .formatted(run.job(), run.attempt(), ThreadLocalRandom.current().nextLong());
        JobCgroupSettings jobCgroups = new JobCgroupSettings(cgroups, name, bounds);
        jobCgroups.addFreezerAndCounters();
        memoryLimit(placement, request).ifPresent(bytes -> {
            bounds.add("mem", bytes);
            jobCgroups.limitMemory(bytes);
        });
        if (!hostResources.gpus().isEmpty()) {
            gpuAllocator.allocate(
                    run,
                    claims.stream()
                            .map(claim -> new GpuAllocator.Demand(claim.node(), claim.ngpus()))
                            .toList(),
                    jobCgroups,
                    bounds);
        }
        assignCpus(run, claims, jobCgroups, bounds);
        return bounds;
    }

    /** Restores an allocation that an earlier mom made. */
    public void recover(RunId run, ShepherdFields bounds) {
        cpuAllocations.allocate(
                run,
                bounds.all("cpus").stream()
                        .flatMap(entry -> Cpu.parseList(entry.split(" ", 2)[0]).stream())
                        .toList());
        gpuAllocator.recover(run, bounds);
    }

    /** Notes that the run is being killed. The server may already have given its CPUs and GPUs to another run. */
    public void markEnding(RunId run) {
        cpuAllocations.ending(run);
        gpuAllocations.ending(run);
    }

    /** Notes that the run is suspended. Other runs may be given its CPUs and GPUs if no others are free. */
    public void markSuspended(RunId run) {
        cpuAllocations.yielding(run);
        gpuAllocations.yielding(run);
    }

    /**
     * Returns the new bounds of a resumed run. It keeps its GPUs, and moves off CPUs that were taken during the
     * suspension.
     */
    public ShepherdFields resume(RunId run, ShepherdFields bounds) {
        cpuAllocations.release(run);
        ShepherdFields moved = bounds.without("cpus");
        List<Integer> all = new ArrayList<>();
        for (String entry : bounds.all("cpus")) {
            List<Integer> had = Cpu.parseList(entry.split(" ", 2)[0]);
            List<Integer> candidates =
                    Cpu.parseList(entry.replace(' ', ',')).stream().distinct().toList();
            all.addAll(addCpusField(cpuAllocations.chooseLeastBusy(candidates, had.size()), candidates, moved));
        }
        recover(run, moved);
        return JobCgroupSettings.withPinnedCpus(moved, all);
    }

    public void release(RunId run) {
        cpuAllocations.release(run);
        gpuAllocations.release(run);
    }

    /**
     * The limit comes from the request, since the amount in the placement may be a soft_mem. If no chunk names mem, the
     * chunks share the job's total, which is the site's default or maximum.
     */
    private OptionalLong memoryLimit(Placement placement, ResourceRequest request) {
        List<Resources> chunks = request.select().expanded();
        long share = request.select().totals().has(BuiltInResources.MEM)
                ? 0
                : request.resources().amount(BuiltInResources.MEM) / chunks.size();
        LongSummaryStatistics here = IntStream.range(0, chunks.size())
                .filter(i -> nodes.containsKey(placement.parts().get(i).node()))
                .mapToLong(i -> chunks.get(i).amount(BuiltInResources.MEM) + share)
                .summaryStatistics();
        return here.getCount() > 0 && here.getMin() > 0 ? OptionalLong.of(here.getSum()) : OptionalLong.empty();
    }

    /** Pins the run to CPUs of its own if possible. Otherwise it gets an equivalent CPU time quota. */
    private void assignCpus(RunId run, List<NodeClaim> claims, JobCgroupSettings jobCgroups, ShepherdFields bounds) {
        long count = claims.stream().mapToLong(NodeClaim::ncpus).sum();
        boolean pins = count > 0
                && cgroups.parent(Capability.PINNING).isPresent()
                && claims.stream()
                        .allMatch(claim -> cpuAllocations
                                        .chooseFree(claim.nodeCpus(), claim.ncpus())
                                        .size()
                                == claim.ncpus())
                && mayPin.getAsBoolean();
        if (pins) {
            List<Integer> all = new ArrayList<>();
            claims.forEach(claim -> all.addAll(addCpusField(
                    cpuAllocations.chooseFree(claim.nodeCpus(), claim.ncpus()), claim.nodeCpus(), bounds)));
            cpuAllocations.allocate(run, all);
            jobCgroups.pin(all);
        } else if (count < machineCpus) {
            jobCgroups.limitCpuTime(Math.max(1, count));
        }
    }

    private static List<Integer> addCpusField(List<Integer> given, List<Integer> candidates, ShepherdFields bounds) {
        bounds.add(
                "cpus", JobCgroupSettings.commaSeparated(given) + " " + JobCgroupSettings.commaSeparated(candidates));
        return given;
    }

    private String describeMechanism(Capability capability, String otherwise) {
        return cgroups.parent(capability)
                .map(parent -> parent.v2() ? "cgroup v2" : "cgroup v1")
                .orElse(otherwise);
    }
}
