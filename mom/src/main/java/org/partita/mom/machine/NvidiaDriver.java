package org.partita.mom.machine;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.process.SiteProgram;

/**
 * Finds NVIDIA's cards and their MIG instances, beneath a root that has proc, sys and dev. The driver has a directory for each card,
 * named by its PCI address, and a capability file for each instance.
 */
record NvidiaDriver(Path root) {
    static final int DEVICE_MAJOR = 195;

    private static final long SMI_TIMEOUT_SECONDS = 20;
    private static final Pattern IN_MIG_MODE = Pattern.compile("(?m)^\\p{XDigit}*(\\p{XDigit}{4}:\\S+), Enabled$");

    /** Covers the ids, status and class in a PCI header. A card that has fallen off the bus reads as all ones. */
    private static final int PCI_HEADER_BYTES = 12;

    /**
     * Scans the GPUs when a mom starts. It also runs nvidia-smi, since only that reveals a card that is in MIG mode but
     * has no instances, and so can run nothing. On a freshly booted host, nvidia-smi also creates the device files.
     */
    List<Gpu> discover() throws IOException {
        Path smi = root.resolve("usr/bin/nvidia-smi");
        if (Files.notExists(cardsDirectory()) || !Files.isExecutable(smi)) {
            return scan();
        }
        List<String> query =
                List.of(smi.toString(), "--query-gpu=pci.bus_id,mig.mode.current", "--format=csv,noheader");
        Set<String> inMigMode = IN_MIG_MODE
                .matcher(new SiteProgram(query, Map.of(), SMI_TIMEOUT_SECONDS)
                        .run(new byte[0])
                        .output())
                .results()
                .map(line -> line.group(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return scan().stream()
                .map(gpu -> inMigMode.contains(gpu.id()) ? Gpu.missing(gpu.index(), Gpu.Kind.MIG_INSTANCE) : gpu)
                .toList();
    }

    /**
     * Returns the working GPUs that this process may open, in PCI bus order. A card in MIG mode is listed as its
     * instances.
     */
    List<Gpu> scan() throws IOException {
        List<Gpu> gpus = new ArrayList<>();
        for (Path card : list(cardsDirectory(), ".*", Comparator.naturalOrder())) {
            String address = card.getFileName().toString();
            String information = LocalMachine.readOrDefault(card.resolve("information"), "");
            Optional<String> minor = LocalMachine.findLabelledValue(information, "Device Minor", "\\d+");
            Path pci = root.resolve("sys/bus/pci/devices").resolve(address);
            if (LocalMachine.findLabelledValue(information, "GPU Excluded", "Yes")
                            .isPresent()
                    || isOffTheBus(pci)
                    || minor.filter(this::isInaccessible).isPresent()) {
                continue;
            }
            Gpu whole = new Gpu(
                    gpus.size(),
                    Gpu.Kind.CARD,
                    address,
                    LocalMachine.findLabelledValue(information, "GPU UUID", "GPU-[-\\p{XDigit}]+")
                            .orElse(null),
                    minor.map(number -> DEVICE_MAJOR + ":" + number).stream().toList(),
                    Cpu.parseList(LocalMachine.readOrDefault(pci.resolve("local_cpulist"), "")));
            List<Gpu> instances = minor.isPresent() ? migInstances(whole, minor.get()) : List.of();
            gpus.addAll(instances.isEmpty() ? List.of(whole) : instances);
        }
        return List.copyOf(gpus);
    }

    /**
     * To use a compute instance, a process opens the card's device and the capability devices of the compute instance
     * and its GPU instance.
     */
    private List<Gpu> migInstances(Gpu card, String minor) throws IOException {
        List<Gpu> instances = new ArrayList<>();
        Comparator<Path> byNumber = Comparator.comparingInt(NvidiaDriver::instanceNumber);
        for (Path gi :
                list(root.resolve("proc/driver/nvidia/capabilities/gpu" + minor + "/mig"), "gi\\d{1,9}", byNumber)) {
            for (Path ci : list(gi, "ci\\d{1,9}", byNumber)) {
                String place = "/" + instanceNumber(gi) + "/" + instanceNumber(ci);
                List<String> devices = new ArrayList<>(card.devices());
                capabilityDevice(gi).ifPresent(devices::add);
                capabilityDevice(ci).ifPresent(devices::add);
                instances.add(new Gpu(
                        card.index() + instances.size(),
                        Gpu.Kind.MIG_INSTANCE,
                        card.id() + place,
                        card.uuid() == null ? null : "MIG-" + card.uuid() + place,
                        List.copyOf(devices),
                        card.nearbyCpus()));
            }
        }
        return instances;
    }

    private Optional<String> capabilityDevice(Path instance) throws IOException {
        Optional<String> minor = LocalMachine.findLabelledValue(
                LocalMachine.readOrDefault(instance.resolve("access"), ""), "DeviceFileMinor", "\\d+");
        return LocalMachine.readOrDefault(root.resolve("proc/devices"), "")
                .lines()
                .map(line -> line.strip().split(" ", 2))
                .filter(words -> words[words.length - 1].equals("nvidia-caps"))
                .findFirst()
                .flatMap(major -> minor.map(number -> major[0] + ":" + number));
    }

    /**
     * A container sees every card in /proc, but can open only its own. Before CUDA is first used, there may be no
     * device files at all.
     */
    private boolean isInaccessible(String minor) {
        return Files.exists(root.resolve("dev/nvidiactl")) && !Files.isReadable(root.resolve("dev/nvidia" + minor));
    }

    private static boolean isOffTheBus(Path pci) throws IOException {
        try (InputStream config = Files.newInputStream(pci.resolve("config"))) {
            return HexFormat.of().formatHex(config.readNBytes(PCI_HEADER_BYTES)).matches("f+");
        } catch (NoSuchFileException noSysfs) {
            return false;
        }
    }

    private Path cardsDirectory() {
        return root.resolve("proc/driver/nvidia/gpus");
    }

    private static int instanceNumber(Path instance) {
        return Integer.parseInt(instance.getFileName().toString().substring(2));
    }

    private static List<Path> list(Path directory, String names, Comparator<Path> order) throws IOException {
        try (Stream<Path> entries = Files.list(directory)) {
            return entries.filter(entry -> entry.getFileName().toString().matches(names))
                    .sorted(order)
                    .toList();
        } catch (NoSuchFileException absent) {
            return List.of();
        }
    }
}
