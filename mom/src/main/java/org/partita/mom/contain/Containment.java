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
import org.partita.core.cluster.Hardware;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.request.Select;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;
import org.partita.mom.contain.Cgroups.Duty;
import org.partita.mom.launch.Fields;
import org.partita.mom.machine.Cpu;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.GpuSurvey;
import org.partita.mom.machine.Share;

/**
 * Decides what each run may use of this host, from those of its chunks that are on this mom's nodes. A run's bounds are
 * the fields of {@link JobCgroups}, those of {@link GpuAllocator}, and these: {@code mem}, its limit in bytes;
 * {@code cpus}, for each node those that it has, a space, and those that it could have.
 */
public final class Containment {
    private final Share whole;
    private final Map<String, Share> nodes = new HashMap<>();
    private final Cgroups cgroups;
    private final BooleanSupplier mayPin;
    private final int machineCpus;
    private final Holdings cpus;
    private final GpuAllocator allocator;
    private final Holdings gpus;

    /** What a run has on one node. A node that it has to itself, it has all the CPUs of. */
    private record Claim(Share node, long ncpus, long ngpus) {
        static Claim of(Share node, List<Placement.Part> parts) {
            Resources taken = Placement.takenBy(parts);
            boolean alone = parts.stream().anyMatch(part -> part.exclusion() != Placement.Exclusion.NONE);
            long ngpus = taken.get(Hardware.NGPUS) instanceof Count ? taken.amount(Hardware.NGPUS) : 0;
            return new Claim(node, Math.max(taken.amount(BuiltIn.NCPUS), alone ? node.ncpus() : 0), ngpus);
        }

        List<Integer> nodeCpus() {
            return node.cpus().stream().map(Cpu::id).toList();
        }
    }

    /**
     * Makes it for a mom that has no runs yet.
     *
     * @param mayPin whether the offered CPUs are this mom's alone just now
     */
    public Containment(Share whole, List<Share> vnodes, Cgroups cgroups, BooleanSupplier mayPin, int machineCpus) {
        this.whole = whole;
        this.cgroups = cgroups;
        this.mayPin = mayPin;
        this.machineCpus = machineCpus;
        cpus = new Holdings(whole.cpus().stream().collect(Collectors.toMap(Cpu::id, Cpu::coreKey)));
        allocator = new GpuAllocator(whole.gpus(), cgroups.parent(Duty.DEVICES).isPresent());
        gpus = allocator.holdings;
        nodes.put(whole.name(), whole);
        vnodes.forEach(vnode -> nodes.put(vnode.name(), vnode));
    }

    /** As in "mem: cgroup v2, ncpus: not enforced". */
    public String summary() {
        String summary = "mem: " + how(Duty.MEMORY, "polled") + ", ncpus: " + how(Duty.QUOTA, "not enforced")
                + ", cput: " + how(Duty.CPU_TIME, "polled") + ", suspension: " + how(Duty.FREEZER, "signals");
        boolean haveDevices = whole.gpus().stream().anyMatch(Gpu::canBeIsolated);
        return whole.gpus().isEmpty()
                ? summary
                : summary + ", ngpus: " + (haveDevices ? how(Duty.DEVICES, "variable only") : "variable only");
    }

    public List<Gpu> offeredGpus() {
        return whole.gpus();
    }

    /** From now on, no run gets a GPU that this survey has not found. */
    public void surveyed(GpuSurvey survey) {
        allocator.surveyed(survey);
    }

    /** Takes what the mom offers when nothing is lost. */
    public Hardware withoutLostGpus(Hardware complete) {
        return complete.with(
                complete.vnodes().isEmpty()
                        ? withoutLostGpus(whole.name(), complete.equipment())
                        : complete.equipment(),
                complete.vnodes().stream()
                        .map(vnode -> new Hardware.Vnode(
                                vnode.name(),
                                vnode.ncpus(),
                                vnode.memBytes(),
                                withoutLostGpus(vnode.name(), vnode.equipment())))
                        .toList());
    }

    private Hardware.Equipment withoutLostGpus(String node, Hardware.Equipment complete) {
        int working = allocator.working(requireNonNull(nodes.get(node))).size();
        return working == complete.gpus() ? complete : complete.withGpus(working, complete.gpus());
    }

    /** Gives a run its part of the host, and returns its bounds. Throws CannotStart if that lacks the GPUs. */
    public Fields admit(RunId run, Placement placement, Select select) {
        List<Placement.Part> parts = placement.parts().stream()
                .filter(part -> nodes.containsKey(part.node()))
                .toList();
        List<Claim> claims = Placement.byNode(parts).stream()
                .map(onNode -> Claim.of(requireNonNull(nodes.get(onNode.get(0).node())), onNode))
                .toList();
        Fields bounds = new Fields();
        // The random part keeps apart the jobs of moms and clusters that share a cgroup.
        String name = "partita.%d.%d.%x"
                .formatted(run.job(), run.attempt(), ThreadLocalRandom.current().nextLong());
        JobCgroups job = new JobCgroups(cgroups, name, bounds);
        job.watch();
        memoryLimit(placement, select).ifPresent(bytes -> {
            bounds.add("mem", bytes);
            job.limitMemory(bytes);
        });
        if (!whole.gpus().isEmpty()) {
            allocator.give(
                    run,
                    claims.stream()
                            .map(claim -> new GpuAllocator.Demand(claim.node(), claim.ngpus()))
                            .toList(),
                    job,
                    bounds);
        }
        giveCpus(run, claims, job, bounds);
        return bounds;
    }

    /** Takes note of what an earlier mom gave. */
    public void recover(RunId run, Fields bounds) {
        cpus.hold(
                run,
                bounds.all("cpus").stream()
                        .flatMap(entry -> Cpu.parseList(entry.split(" ", 2)[0]).stream())
                        .toList());
        allocator.recover(run, bounds);
    }

    /** The run is being killed, and the server may already have given its CPUs and GPUs to another. */
    public void ending(RunId run) {
        cpus.ending(run);
        gpus.ending(run);
    }

    /** The run is suspended, and others may have its CPUs and GPUs if no others are free. */
    public void yielding(RunId run) {
        cpus.yielding(run);
        gpus.yielding(run);
    }

    /** Returns new bounds: the run keeps its GPUs, and moves off CPUs that were taken meanwhile. */
    public Fields resume(RunId run, Fields bounds) {
        cpus.release(run);
        Fields moved = bounds.without("cpus");
        List<Integer> all = new ArrayList<>();
        for (String entry : bounds.all("cpus")) {
            List<Integer> had = Cpu.parseList(entry.split(" ", 2)[0]);
            List<Integer> candidates =
                    Cpu.parseList(entry.replace(' ', ',')).stream().distinct().toList();
            all.addAll(record(cpus.best(candidates, had.size()), candidates, moved));
        }
        recover(run, moved);
        return JobCgroups.repinned(moved, all);
    }

    public void release(RunId run) {
        cpus.release(run);
        gpus.release(run);
    }

    /** It comes from the request, since what a placement books may be a soft_mem. */
    private OptionalLong memoryLimit(Placement placement, Select select) {
        List<Resources> chunks = select.expanded();
        LongSummaryStatistics here = IntStream.range(0, chunks.size())
                .filter(i -> nodes.containsKey(placement.parts().get(i).node()))
                .mapToLong(i -> chunks.get(i).amount(BuiltIn.MEM))
                .summaryStatistics();
        return here.getCount() > 0 && here.getMin() > 0 ? OptionalLong.of(here.getSum()) : OptionalLong.empty();
    }

    /** A run that cannot have CPUs of its own gets their worth of time. */
    private void giveCpus(RunId run, List<Claim> claims, JobCgroups job, Fields bounds) {
        long count = claims.stream().mapToLong(Claim::ncpus).sum();
        boolean pins = count > 0
                && cgroups.parent(Duty.PINNING).isPresent()
                && claims.stream()
                        .allMatch(claim ->
                                cpus.free(claim.nodeCpus(), claim.ncpus()).size() == claim.ncpus())
                && mayPin.getAsBoolean();
        if (pins) {
            List<Integer> all = new ArrayList<>();
            claims.forEach(
                    claim -> all.addAll(record(cpus.free(claim.nodeCpus(), claim.ncpus()), claim.nodeCpus(), bounds)));
            cpus.hold(run, all);
            job.pin(all);
        } else if (count < machineCpus) {
            job.limitCpuTime(Math.max(1, count));
        }
    }

    private static List<Integer> record(List<Integer> given, List<Integer> candidates, Fields bounds) {
        bounds.add("cpus", JobCgroups.list(given) + " " + JobCgroups.list(candidates));
        return given;
    }

    private String how(Duty duty, String otherwise) {
        return cgroups.parent(duty)
                .map(parent -> parent.v2() ? "cgroup v2" : "cgroup v1")
                .orElse(otherwise);
    }
}
