package org.partita.mom.contain;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.partita.core.fixture.ModelFixtures;
import org.partita.core.job.RunId;
import org.partita.core.request.ResourceRequest;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.value.Resources;
import org.partita.core.value.Size;
import org.partita.core.wire.LaunchSpec;
import org.partita.mom.LaunchBuilder;
import org.partita.mom.contain.CgroupHierarchies.Capability;
import org.partita.mom.launch.ShepherdFields;
import org.partita.mom.machine.Cpu;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.OfferedResources;
import org.partita.mom.machine.VnodeSplitter;

/** Tests what runs are allocated on a host with four CPUs, two GPUs and every cgroup v2 controller. */
class CpuAndMemoryAllocationTest {
    private static final OfferedResources HOST = new OfferedResources(
            "n1",
            4,
            8L << 30,
            IntStream.range(0, 4).mapToObj(i -> new Cpu(i, i / 2, i)).toList(),
            List.of(card(0, "a"), card(1, "b")));
    private static final CgroupHierarchies V2 = new CgroupHierarchies(Stream.of(Capability.values())
            .collect(Collectors.toMap(
                    capability -> capability, capability -> new CgroupHierarchies.Parent(Path.of("/cg"), true))));

    private boolean alone = true;
    private JobContainment containment = containment(HOST, "none");

    @Test
    void oneCgroupHoldsTheChunksThatAreOnThisMom() {
        ShepherdFields bounds = admit(1, "select=3:ncpus=1:mem=1mb", "n1", "n2", "n1");
        assertThat(bounds.all("cgroup")).singleElement().asString().startsWith("/cg/partita.1.1.");
        assertThat(files(bounds, "set", "try", "pin"))
                .containsExactly("memory.max 2097152", "memory.swap.max 0", "cpuset.cpus 0,1");
        assertThat(files(bounds, "swap", "no_swap")).containsExactly("memory.swap.max max", "memory.swap.max 0");
        assertThat(files(bounds, "freeze", "thaw", "cpu_micros", "mem_bytes", "mem_overruns"))
                .containsExactly(
                        "cgroup.freeze 1",
                        "cgroup.freeze 0",
                        "cpu.stat usage_usec ",
                        "memory.peak ",
                        "memory.events oom ");
    }

    @Test
    void onlyMemIsALimitAndNeverSoftMem() {
        assertThat(admit(1, "select=1:soft_mem=1mb").first("mem")).isEmpty();
        assertThat(admit(2, "select=1:soft_mem=1mb:mem=3mb+1:mem=9mb", "n1", "n2")
                        .first("mem"))
                .contains("3145728");
    }

    @Test
    void chunksWithoutMemShareTheSitesDefaultOrMaximum() {
        LaunchSpec launch = new LaunchBuilder(1)
                .requesting("select=3:ncpus=1", "n1", "n2", "n1")
                .build();
        ResourceRequest request = new ResourceRequestBuilder(
                        ModelFixtures.cluster().catalog(),
                        Resources.NONE.with("mem", Size.parse("3mb")),
                        Resources.NONE)
                .build(launch.spec().request().given());
        assertThat(containment
                        .allocate(launch.run(), launch.placement(), request)
                        .first("mem"))
                .contains("2097152");
    }

    @Test
    void aChunkWithoutMemLiftsTheLimit() {
        assertThat(admit(1, "select=1:mem=1mb+1:ncpus=1").first("mem")).isEmpty();
    }

    @Test
    void cpusThatAreSharedOrMissingAreRationedInstead() {
        admit(1, "select=1:ncpus=3");
        assertThat(files(admit(2, "select=1:ncpus=2"), "try", "pin")).containsExactly("cpu.max 200000 100000");
        alone = false;
        assertThat(files(admit(3, "select=1:ncpus=1"), "try", "pin")).containsExactly("cpu.max 100000 100000");
        alone = true;
        containment = containment(new OfferedResources("n1", 64, 0, List.of(), List.of()), "none");
        assertThat(files(admit(4, "select=1:ncpus=1"), "try", "pin")).containsExactly("cpu.max 100000 100000");
    }

    @Test
    void jobsGetCoresOfTheirOwnBeforeTheyShareThreads() {
        List<Cpu> threads =
                Stream.of(0, 3, 1, 4, 2, 5).map(id -> new Cpu(id, 0, id % 3)).toList();
        containment = containment(new OfferedResources("n1", 6, 0, threads, List.of()), "none");
        List<Integer> sizes = List.of(1, 2, 1, 1, 1);
        assertThat(IntStream.range(0, sizes.size())
                        .mapToObj(i -> files(admit(i + 1, "select=1:ncpus=" + sizes.get(i)), "pin")
                                .get(0)))
                .containsExactly("cpuset.cpus 0", "cpuset.cpus 1,4", "cpuset.cpus 2", "cpuset.cpus 3", "cpuset.cpus 5");
    }

    @Test
    void aResumedJobMovesOffCpusThatWereTakenEvenAfterARestart() {
        ShepherdFields victim = admit(1, "select=1:ncpus=2");
        admit(2, "select=1:ncpus=2");
        containment.markSuspended(new RunId(1, 1));
        ShepherdFields express = admit(3, "select=1:ncpus=1");
        assertThat(files(express, "pin")).containsExactly("cpuset.cpus 0");
        containment = containment(HOST, "none");
        containment.recover(new RunId(3, 1), express);
        assertThat(files(containment.resume(new RunId(1, 1), victim), "pin")).containsExactly("cpuset.cpus 1,2");
        assertThat(files(admit(4, "select=1:ncpus=1"), "pin")).containsExactly("cpuset.cpus 3");
    }

    @Test
    void aSuspendedJobsGpuIsGivenLast() {
        assertThat(admit(1, "select=1:ngpus=1").all("gpu_id")).containsExactly("a");
        containment.markSuspended(new RunId(1, 1));
        assertThat(admit(2, "select=1:ngpus=1").all("gpu_id")).containsExactly("b");
        assertThat(admit(3, "select=1:ngpus=1").all("deny")).containsExactly("195:1");
        containment.release(new RunId(2, 1));
        assertThat(admit(4, "select=1:ngpus=1").all("gpu_id")).containsExactly("b");
    }

    @Test
    void theGpuOfAJobThatIsBeingKilledGoesBeforeThatOfASuspendedOne() {
        admit(1, "select=1:ngpus=1");
        admit(2, "select=1:ngpus=1");
        containment.markSuspended(new RunId(1, 1));
        containment.markEnding(new RunId(2, 1));
        assertThat(admit(3, "select=1:ngpus=1").all("gpu_id")).containsExactly("b");
    }

    @Test
    void aChunkGetsTheCpusAndGpusOfItsVnode() {
        containment = containment(HOST, "socket");
        ShepherdFields bounds = admit(1, "select=1:ncpus=1:ngpus=1", "n1[1]");
        assertThat(files(bounds, "pin")).containsExactly("cpuset.cpus 2");
        assertThat(bounds.all("gpu_id")).containsExactly("b");
    }

    private static Gpu card(int index, String id) {
        return new Gpu(index, Gpu.Kind.CARD, id, "GPU-" + id, List.of("195:" + index), List.of());
    }

    private JobContainment containment(OfferedResources host, String vnodes) {
        return new JobContainment(host, VnodeSplitter.split(host, vnodes), V2, () -> alone, 4);
    }

    private ShepherdFields admit(long job, String resources, String... nodes) {
        LaunchSpec launchSpec =
                new LaunchBuilder(job).requesting(resources, nodes).build();
        return containment.allocate(
                launchSpec.run(), launchSpec.placement(), launchSpec.spec().request());
    }

    private static List<String> files(ShepherdFields bounds, String... keys) {
        return Stream.of(keys)
                .flatMap(key -> bounds.all(key).stream())
                .map(entry -> entry.replaceFirst(".*/", "").replace('\n', ' '))
                .toList();
    }
}
