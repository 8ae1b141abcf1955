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
    static final int MAJOR = 195;

    private static final long SMI_SECONDS = 20;
    private static final Pattern IN_MIG_MODE = Pattern.compile("(?m)^\\p{XDigit}*(\\p{XDigit}{4}:\\S+), Enabled$");

    /** The ids, the state and the class in a PCI header. A card that has fallen off the bus reads as all ones. */
    private static final int HEADER_BYTES = 12;

    /**
     * For a mom that starts. Only nvidia-smi knows of a card in MIG mode that has no instances, and so can run nothing. On a host
     * that has just booted, it also makes the device files.
     */
    List<Gpu> discover() throws IOException {
        Path smi = root.resolve("usr/bin/nvidia-smi");
        if (Files.notExists(cards()) || !Files.isExecutable(smi)) {
            return scan();
        }
        List<String> query =
                List.of(smi.toString(), "--query-gpu=pci.bus_id,mig.mode.current", "--format=csv,noheader");
        Set<String> divided = IN_MIG_MODE
                .matcher(new SiteProgram(query, Map.of(), SMI_SECONDS)
                        .run(new byte[0])
                        .output())
                .results()
                .map(line -> line.group(1).toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return scan().stream()
                .map(gpu -> divided.contains(gpu.id()) ? Gpu.missing(gpu.index(), Gpu.Kind.INSTANCE) : gpu)
                .toList();
    }

    /** Those that work and that this process may open, in the order of the PCI bus. A divided card is there as its instances. */
    List<Gpu> scan() throws IOException {
        List<Gpu> gpus = new ArrayList<>();
        for (Path card : list(cards(), ".*", Comparator.naturalOrder())) {
            String address = card.getFileName().toString();
            String information = Machine.read(card.resolve("information"), "");
            Optional<String> minor = Machine.value(information, "Device Minor", "\\d+");
            Path pci = root.resolve("sys/bus/pci/devices").resolve(address);
            if (Machine.value(information, "GPU Excluded", "Yes").isPresent()
                    || isOffTheBus(pci)
                    || minor.filter(this::isClosed).isPresent()) {
                continue;
            }
            Gpu whole = new Gpu(
                    gpus.size(),
                    Gpu.Kind.CARD,
                    address,
                    Machine.value(information, "GPU UUID", "GPU-[-\\p{XDigit}]+")
                            .orElse(null),
                    minor.map(number -> MAJOR + ":" + number).stream().toList(),
                    Cpu.parseList(Machine.read(pci.resolve("local_cpulist"), "")));
            List<Gpu> instances = minor.isPresent() ? instances(whole, minor.get()) : List.of();
            gpus.addAll(instances.isEmpty() ? List.of(whole) : instances);
        }
        return List.copyOf(gpus);
    }

    /** To use a compute instance, a process opens its card, and the capabilities of it and of its GPU instance. */
    private List<Gpu> instances(Gpu card, String minor) throws IOException {
        List<Gpu> instances = new ArrayList<>();
        Comparator<Path> byNumber = Comparator.comparingInt(NvidiaDriver::number);
        for (Path gi :
                list(root.resolve("proc/driver/nvidia/capabilities/gpu" + minor + "/mig"), "gi\\d{1,9}", byNumber)) {
            for (Path ci : list(gi, "ci\\d{1,9}", byNumber)) {
                String place = "/" + number(gi) + "/" + number(ci);
                List<String> devices = new ArrayList<>(card.devices());
                capability(gi).ifPresent(devices::add);
                capability(ci).ifPresent(devices::add);
                instances.add(new Gpu(
                        card.index() + instances.size(),
                        Gpu.Kind.INSTANCE,
                        card.id() + place,
                        card.uuid() == null ? null : "MIG-" + card.uuid() + place,
                        List.copyOf(devices),
                        card.near()));
            }
        }
        return instances;
    }

    private Optional<String> capability(Path instance) throws IOException {
        Optional<String> minor = Machine.value(Machine.read(instance.resolve("access"), ""), "DeviceFileMinor", "\\d+");
        return Machine.read(root.resolve("proc/devices"), "")
                .lines()
                .map(line -> line.strip().split(" ", 2))
                .filter(words -> words[words.length - 1].equals("nvidia-caps"))
                .findFirst()
                .flatMap(major -> minor.map(number -> major[0] + ":" + number));
    }

    /** A container sees every card in /proc, and can open only its own. Before CUDA's first use there may be no files at all. */
    private boolean isClosed(String minor) {
        return Files.exists(root.resolve("dev/nvidiactl")) && !Files.isReadable(root.resolve("dev/nvidia" + minor));
    }

    private static boolean isOffTheBus(Path pci) throws IOException {
        try (InputStream config = Files.newInputStream(pci.resolve("config"))) {
            return HexFormat.of().formatHex(config.readNBytes(HEADER_BYTES)).matches("f+");
        } catch (NoSuchFileException noSysfs) {
            return false;
        }
    }

    private Path cards() {
        return root.resolve("proc/driver/nvidia/gpus");
    }

    private static int number(Path instance) {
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
