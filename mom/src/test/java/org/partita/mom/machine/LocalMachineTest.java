package org.partita.mom.machine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.partita.core.cluster.NodeHardware;
import org.partita.core.error.FatalException;

/** A machine with two sockets of two cores of two threads, numbered as Linux does, and two GPUs on the second socket. */
class LocalMachineTest {
    @TempDir
    Path root;

    private OfferedResources whole;

    @BeforeEach
    void discover() throws IOException {
        write("proc/thread-self/children", "");
        write("proc/sys/kernel/random/boot_id", "boot");
        write("proc/self/status", "Cpus_allowed:\tffff\nCpus_allowed_list:\t0-15");
        write("sys/devices/system/cpu/online", "0-7");
        for (int cpu = 0; cpu < 8; cpu++) {
            write("sys/devices/system/cpu/cpu" + cpu + "/topology/physical_package_id", cpu / 2 % 2);
            write("sys/devices/system/cpu/cpu" + cpu + "/topology/core_id", cpu % 2);
        }
        write(
                "proc/driver/nvidia/gpus/0000:81:00.0/information",
                "Model: \t\t Card\nGPU UUID: \t GPU-0a1b-2c\nDevice Minor: \t 1");
        write("proc/driver/nvidia/gpus/0000:82:00.0/information", "GPU UUID: \t GPU-????????-????\nDevice Minor: \t 0");
        write("sys/bus/pci/devices/0000:81:00.0/local_cpulist", "2-3,6-7");
        LocalMachine machine = LocalMachine.discover(root);
        whole = new OfferedResources("n", 8, 800, machine.cpus(), machine.gpus());
    }

    @Test
    void findsSocketsCoresAndGpus() {
        assertThat(whole.deviceCounts()).isEqualTo(new NodeHardware.DeviceCounts(2, 4, 2));
        assertThat(whole.cpus()).extracting(Cpu::id).containsExactly(0, 4, 1, 5, 2, 6, 3, 7);
        assertThat(whole.gpus())
                .extracting(Gpu::uuid, Gpu::devices)
                .containsExactly(tuple("GPU-0a1b-2c", List.of("195:1")), tuple(null, List.of("195:0")));
    }

    @Test
    void aPartOfTheCpusHasWholeCoresFirst() {
        assertThat(LocalMachine.discover(root).cpus(5)).extracting(Cpu::id).containsExactly(0, 4, 1, 2, 3);
    }

    @ParameterizedTest
    @CsvSource({
        "none, ''",
        "' Socket', n[0]:4:400:0 n[1]:4:400:2",
        "3, n[0]:3:267:1 n[1]:3:267:1 n[2]:2:266:0",
        "NCPUS=2:ngpus=2 + 2:mem=100b, n[0]:2:600:2 n[1]:3:100:0 n[2]:3:100:0"
    })
    void dividesItIntoVnodes(String how, String vnodes) {
        assertThat(VnodeSplitter.split(whole, how).stream()
                        .map(vnode -> vnode.name() + ":" + vnode.cpus().size() + ":" + vnode.memBytes() + ":"
                                + vnode.gpus().size())
                        .collect(Collectors.joining(" ")))
                .isEqualTo(vnodes);
    }

    @ParameterizedTest
    @CsvSource({
        "sockets, expected none",
        "'', expected none",
        "0, expected none",
        "999, at most 256",
        "3:ncpus=3, their ncpus",
        "ngpus=3, their ngpus",
        "arch=x, with qmgr"
    })
    void refusesWhatCannotBeDivided(String how, String problem) {
        assertThatThrownBy(() -> VnodeSplitter.split(whole, how))
                .isInstanceOf(FatalException.class)
                .hasMessageContaining(problem);
    }

    @Test
    void gpusAreDeclaredByNumberOrByFile() throws IOException {
        assertThat(Gpu.fromOption("3", whole.gpus()))
                .flatExtracting(Gpu::devices)
                .containsExactly("195:1", "195:0");
        assertThat(GpuScan.scan(root, Gpu.fromOption("3", whole.gpus())).lostIndices())
                .containsExactly(2);
        assertThat(Gpu.fromOption("/dev/null, /dev/zero", List.of()))
                .flatExtracting(Gpu::devices)
                .containsExactly("1:3", "1:5");
        assertThatThrownBy(() -> Gpu.fromOption("/etc", List.of())).hasMessageContaining("'/etc' is neither");
    }

    private void write(String name, Object line) throws IOException {
        Files.createDirectories(root.resolve(name).getParent());
        Files.writeString(root.resolve(name), line + "\n");
    }
}
