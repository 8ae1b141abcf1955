package org.partita.mom.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.FatalException;

/**
 * The device that a job gets for one unit of ngpus.
 *
 * @param index its position among the mom's GPUs
 * @param id stays the same when the mom restarts: a PCI address, perhaps followed by MIG numbers, or a file's path
 * @param uuid its name for CUDA, if known
 * @param devices major:minor of each character device that a process opens to use it, the card's first
 * @param nearbyCpus the CPUs that are closest to it, if known
 */
public record Gpu(
        int index, Kind kind, String id, @Nullable String uuid, List<String> devices, List<Integer> nearbyCpus) {
    /** A whole NVIDIA card, a MIG instance, another vendor's device file, or a GPU that is only counted, for trials. */
    public enum Kind {
        CARD,
        MIG_INSTANCE,
        DEVICE_FILE,
        SIMULATED
    }

    /** A MIG instance has the devices of the card, the GPU instance and the compute instance. */
    private static final int DEVICES_PER_MIG_INSTANCE = 3;

    private static final int MAX_GPUS = 256;
    private static final int FILE_TYPE_MASK = 0170000;
    private static final int CHARACTER_DEVICE = 0020000;

    /** Parses --gpus. On a machine without GPUs, a number creates simulated GPUs that are only counted. */
    public static List<Gpu> fromOption(String text, List<Gpu> found) {
        List<Gpu> gpus = text.strip().matches("\\d{1,9}")
                ? IntStream.range(0, checkCount(Integer.parseInt(text.strip())))
                        .mapToObj(i -> found.isEmpty()
                                ? new Gpu(i, Kind.SIMULATED, "#" + i, null, List.of(), List.of())
                                : i < found.size() ? found.get(i) : missing(i, Kind.CARD))
                        .toList()
                : fromDeviceFiles(text, found);
        return IntStream.range(0, checkCount(gpus.size()))
                .mapToObj(i -> gpus.get(i).withIndex(i))
                .toList();
    }

    /** Returns a placeholder for a GPU that is expected but absent. No scan finds it, so it is never assigned. */
    static Gpu missing(int index, Kind kind) {
        return new Gpu(index, kind, "#" + index, null, List.of(), List.of());
    }

    public boolean isNvidia() {
        return kind == Kind.CARD || kind == Kind.MIG_INSTANCE;
    }

    /** Returns whether denying the devices of all other GPUs leaves a process with only this one. */
    public boolean canBeIsolated() {
        return devices.size() == (kind == Kind.MIG_INSTANCE ? DEVICES_PER_MIG_INSTANCE : 1);
    }

    private Gpu withIndex(int place) {
        return new Gpu(place, kind, id, uuid, devices, nearbyCpus);
    }

    /** The device file of a card in MIG mode stands for all its instances. */
    private static List<Gpu> fromDeviceFiles(String files, List<Gpu> found) {
        Map<String, String> byDevice = new LinkedHashMap<>();
        Stream.of(files.split(",", -1))
                .map(String::strip)
                .forEach(file -> byDevice.putIfAbsent(deviceNumber(file), file));
        List<Gpu> gpus = new ArrayList<>();
        byDevice.forEach((device, file) -> {
            List<Gpu> known =
                    found.stream().filter(gpu -> gpu.devices.contains(device)).toList();
            if (!known.isEmpty()) {
                known.stream().filter(gpu -> !gpus.contains(gpu)).forEach(gpus::add);
            } else if (device.startsWith(NvidiaDriver.DEVICE_MAJOR + ":") && !found.isEmpty()) {
                gpus.add(missing(gpus.size(), Kind.CARD));
            } else {
                gpus.add(new Gpu(0, Kind.DEVICE_FILE, file, null, List.of(device), List.of()));
            }
        });
        return gpus;
    }

    private static int checkCount(int count) {
        if (count > MAX_GPUS) {
            throw new FatalException("--gpus: a mom has at most " + MAX_GPUS + " GPUs");
        }
        return count;
    }

    private static String deviceNumber(String file) {
        String problem = "--gpus: expected a number or device files, and '" + file + "' is neither";
        try {
            Map<String, Object> status = Files.readAttributes(Path.of(file), "unix:mode,rdev");
            if (!(status.get("mode") instanceof Integer mode
                    && (mode & FILE_TYPE_MASK) == CHARACTER_DEVICE
                    && status.get("rdev") instanceof Long number)) {
                throw new FatalException(problem);
            }
            // The layout of dev_t, for the kernel's 12 bits of major and 20 of minor.
            return ((number >> 8) & 0xfff) + ":" + ((number & 0xff) | ((number >> 12) & 0xfff00));
        } catch (IOException e) {
            throw new FatalException(problem, e);
        }
    }
}
