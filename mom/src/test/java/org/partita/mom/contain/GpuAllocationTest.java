package org.partita.mom.contain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.job.RunId;
import org.partita.core.wire.LaunchSpec;
import org.partita.mom.LaunchBuilder;
import org.partita.mom.launch.ShepherdFields;
import org.partita.mom.machine.Gpu;
import org.partita.mom.machine.GpuScan;
import org.partita.mom.machine.LocalMachine;
import org.partita.mom.machine.OfferedResources;
import org.partita.mom.machine.VnodeSplitter;
import org.partita.mom.run.CannotStartException;

/**
 * Tests GPU discovery and allocation on files that imitate those of NVIDIA's driver. The three cards' minor numbers are
 * not in PCI bus order.
 */
class GpuAllocationTest {
    private static final CgroupHierarchies NO_ISOLATION = new CgroupHierarchies(Map.of());
    private static final CgroupHierarchies ISOLATION = new CgroupHierarchies(
            Map.of(CgroupHierarchies.Capability.DEVICES, new CgroupHierarchies.Parent(Path.of("/cg"), true)));

    @TempDir
    Path root;

    private JobContainment containment;
    private NodeHardware complete;
    private long lastJob;

    @BeforeEach
    void layOut() throws IOException {
        write("proc/thread-self/children", "");
        write("proc/sys/kernel/random/boot_id", "boot");
        write("proc/self/status", "Cpus_allowed_list:\t0");
        write("proc/devices", "Character devices:\n195 nvidia\n508 nvidia-caps\n509 nvidia-caps-imex-channels");
        write("dev/nvidiactl", "");
        for (int card = 0; card < 3; card++) {
            write(
                    information(card),
                    "GPU UUID: \t GPU-a" + card + "\nDevice Minor: \t " + (2 - card) + "\nGPU Excluded:\t No");
            write("sys/bus/pci/devices/" + address(card) + "/config", "a working card");
            write("dev/nvidia" + card, "");
        }
    }

    @Test
    void isolatedJobsCountFromZeroAndOthersAlongTheBus() throws IOException {
        start(ISOLATION, null, "none");
        admit(1);
        ShepherdFields second = admit(2);
        assertThat(second.all("gpus")).containsExactly("0,1");
        assertThat(second.all("deny")).containsExactly("195:2");
        start(NO_ISOLATION, null, "none");
        admit(1);
        assertThat(admit(2).all("gpus")).containsExactly("1,2");
    }

    @Test
    void cardsThatTheMomDoesNotOfferAreClosedToo() throws IOException {
        start(ISOLATION, "1", "none");
        assertThat(admit(1).all("deny")).containsExactly("195:1", "195:0");
    }

    @Test
    void noGpuIsGivenTwiceOrMadeUp() throws IOException {
        start(NO_ISOLATION, "4", "none");
        assertThat(offered().equipment()).isEqualTo(complete.equipment().withGpus(3, 4));
        admit(2);
        assertThatThrownBy(() -> admit(2))
                .isInstanceOf(CannotStartException.class)
                .hasMessage("it needs ngpus=2, and n1 has 1 free");
        assertThat(admit(1).all("gpus")).containsExactly("2");
    }

    @Test
    void aCardThatFallsOffTheBusIsNeitherOfferedNorNumbered() throws IOException {
        start(NO_ISOLATION, null, "none");
        fallOff(0);
        survey();
        assertThat(offered().equipment().gpus()).isEqualTo(2);
        ShepherdFields bounds = admit(2);
        assertThat(bounds.all("gpu_id")).containsExactly(address(1), address(2));
        assertThat(bounds.all("gpus")).containsExactly("0,1");
        write("sys/bus/pci/devices/" + address(0) + "/config", "a working card");
        survey();
        assertThat(offered()).isEqualTo(complete);
    }

    @Test
    void aVnodeLosesOnlyItsOwnCard() throws IOException {
        start(NO_ISOLATION, null, "3:ncpus=0");
        fallOff(1);
        survey();
        assertThat(offered().vnodes())
                .extracting(vnode -> vnode.equipment().gpus())
                .containsExactly(1, 0, 1);
    }

    @Test
    void aJobKeepsItsCardWhenTheMomRestartsWithoutAnother() throws IOException {
        start(NO_ISOLATION, null, "none");
        admit(1);
        ShepherdFields kept = admit(1);
        fallOff(0);
        start(NO_ISOLATION, null, "none");
        containment.recover(new RunId(lastJob, 1), kept);
        assertThat(admit(1).all("gpu_id")).containsExactly(address(2));
    }

    @Test
    void cardsThatAreExcludedOrOutsideTheContainerAreNotFound() throws IOException {
        write(information(0), "Device Minor: \t 2\nGPU Excluded:\t Yes");
        Files.delete(root.resolve("dev/nvidia1"));
        assertThat(LocalMachine.discover(root).gpus()).extracting(Gpu::id).containsExactly(address(2));
    }

    @Test
    void eachMigInstanceIsAGpuBehindItsOwnCapabilities() throws IOException {
        divideFirstCard();
        start(ISOLATION, null, "none");
        assertThat(offered().equipment().gpus()).isEqualTo(5);
        ShepherdFields first = admit(1);
        assertThat(first.all("gpus")).containsExactly("0");
        assertThat(first.all("root_gpus")).containsExactly("MIG-GPU-a0/2/0");
        assertThat(first.all("deny")).containsExactlyInAnyOrder("508:22", "508:100", "508:101", "195:1", "195:0");
        assertThat(admit(2).all("gpu_id")).containsExactly(address(1), address(2));
    }

    @Test
    void withoutIsolationAHostWithInstancesGivesNames() throws IOException {
        divideFirstCard();
        start(NO_ISOLATION, null, "none");
        assertThat(admit(5).all("gpus")).containsExactly("MIG-GPU-a0/2/0,MIG-GPU-a0/2/1,MIG-GPU-a0/10/0,GPU-a1,GPU-a2");
    }

    @Test
    void aCardInMigModeWithoutInstancesIsMissing() throws IOException {
        write(
                "usr/bin/nvidia-smi",
                "#!/bin/sh\necho '00000000:0A:00.0, Disabled'; echo '00000000:1A:00.0, Enabled'; echo '00000000:2A:00.0, [N/A]'");
        assertThat(root.resolve("usr/bin/nvidia-smi").toFile().setExecutable(true))
                .isTrue();
        start(NO_ISOLATION, null, "none");
        assertThat(offered().equipment()).isEqualTo(complete.equipment().withGpus(2, 3));
        assertThat(admit(2).all("gpus")).containsExactly("GPU-a0,GPU-a2");
    }

    private void divideFirstCard() throws IOException {
        for (Map.Entry<String, Integer> each : Map.of(
                        "gi2", 20, "gi2/ci0", 21, "gi2/ci1", 22, "gi10", 100, "gi10/ci0", 101)
                .entrySet()) {
            write(
                    "proc/driver/nvidia/capabilities/gpu2/mig/" + each.getKey() + "/access",
                    "DeviceFileMinor: " + each.getValue() + "\nDeviceFileMode: 292");
        }
    }

    private void start(CgroupHierarchies cgroupHierarchies, String declared, String division) throws IOException {
        LocalMachine machine = LocalMachine.discover(root);
        OfferedResources whole = new OfferedResources(
                "n1",
                1,
                0,
                machine.cpus(),
                declared == null ? machine.gpus() : Gpu.fromOption(declared, machine.gpus()));
        List<OfferedResources> vnodes = VnodeSplitter.split(whole, division);
        containment = new JobContainment(whole, vnodes, cgroupHierarchies, () -> false, 1);
        complete = machine.hardware(whole, vnodes, "life", "");
        survey();
    }

    private void survey() throws IOException {
        containment.updateGpuScan(GpuScan.scan(root, containment.offeredGpus()));
    }

    private NodeHardware offered() {
        return containment.withoutLostGpus(complete);
    }

    private ShepherdFields admit(int gpus) {
        LaunchSpec launchSpec = new LaunchBuilder(++lastJob)
                .requesting("select=1:ngpus=" + gpus)
                .build();
        return containment.allocate(
                launchSpec.run(), launchSpec.placement(), launchSpec.spec().request());
    }

    private void fallOff(int card) throws IOException {
        byte[] ones = new byte[64];
        Arrays.fill(ones, (byte) 0xff);
        Files.write(root.resolve("sys/bus/pci/devices/" + address(card) + "/config"), ones);
    }

    private static String address(int card) {
        return "0000:" + card + "a:00.0";
    }

    private static String information(int card) {
        return "proc/driver/nvidia/gpus/" + address(card) + "/information";
    }

    private void write(String name, String text) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), text + "\n");
    }
}
