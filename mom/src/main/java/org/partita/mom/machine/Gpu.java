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
import org.partita.core.error.Fatal;

/**
 * What a job gets for one of its ngpus.
 *
 * @param index its place among the mom's GPUs
 * @param id stays the same when the mom restarts: a PCI address, which MIG's numbers may follow, or a file's path
 * @param uuid its name for CUDA, if that is known
 * @param devices major:minor of each character device that its user opens, that of the card first
 * @param near the CPUs that are closest to it, if that is known
 */
public record Gpu(int index, Kind kind, String id, @Nullable String uuid, List<String> devices, List<Integer> near) {
    /** NVIDIA's whole card or MIG instance, another maker's device file, or a mere number for a trial. */
    public enum Kind {
        CARD,
        INSTANCE,
        FILE,
        COUNTED
    }

    /** Those of the card, the GPU instance and the compute instance. */
    private static final int INSTANCE_DEVICES = 3;

    private static final int MOST = 256;
    private static final int FILE_TYPE = 0170000;
    private static final int CHARACTER_DEVICE = 0020000;

    /** Reads --gpus. On a machine that has none, a number makes GPUs that are only counted, as for a trial. */
    public static List<Gpu> declared(String text, List<Gpu> found) {
        List<Gpu> gpus = text.strip().matches("\\d{1,9}")
                ? IntStream.range(0, checked(Integer.parseInt(text.strip())))
                        .mapToObj(i -> found.isEmpty()
                                ? new Gpu(i, Kind.COUNTED, "#" + i, null, List.of(), List.of())
                                : i < found.size() ? found.get(i) : missing(i, Kind.CARD))
                        .toList()
                : named(text, found);
        return IntStream.range(0, checked(gpus.size()))
                .mapToObj(i -> gpus.get(i).at(i))
                .toList();
    }

    /** One that should be there and is not. No survey finds it, so it is never given out. */
    static Gpu missing(int index, Kind kind) {
        return new Gpu(index, kind, "#" + index, null, List.of(), List.of());
    }

    public boolean isNvidia() {
        return kind == Kind.CARD || kind == Kind.INSTANCE;
    }

    /** Whether closing the devices of all others leaves only this one to a process. */
    public boolean canBeIsolated() {
        return devices.size() == (kind == Kind.INSTANCE ? INSTANCE_DEVICES : 1);
    }

    private Gpu at(int place) {
        return new Gpu(place, kind, id, uuid, devices, near);
    }

    /** The file of a divided card stands for its instances. */
    private static List<Gpu> named(String files, List<Gpu> found) {
        Map<String, String> byDevice = new LinkedHashMap<>();
        Stream.of(files.split(",", -1)).map(String::strip).forEach(file -> byDevice.putIfAbsent(device(file), file));
        List<Gpu> gpus = new ArrayList<>();
        byDevice.forEach((device, file) -> {
            List<Gpu> known =
                    found.stream().filter(gpu -> gpu.devices.contains(device)).toList();
            if (!known.isEmpty()) {
                known.stream().filter(gpu -> !gpus.contains(gpu)).forEach(gpus::add);
            } else if (device.startsWith(NvidiaDriver.MAJOR + ":") && !found.isEmpty()) {
                gpus.add(missing(gpus.size(), Kind.CARD));
            } else {
                gpus.add(new Gpu(0, Kind.FILE, file, null, List.of(device), List.of()));
            }
        });
        return gpus;
    }

    private static int checked(int count) {
        if (count > MOST) {
            throw new Fatal("--gpus: a mom has at most " + MOST + " GPUs");
        }
        return count;
    }

    private static String device(String file) {
        String problem = "--gpus: expected a number or device files, and '" + file + "' is neither";
        try {
            Map<String, Object> status = Files.readAttributes(Path.of(file), "unix:mode,rdev");
            if (!(status.get("mode") instanceof Integer mode
                    && (mode & FILE_TYPE) == CHARACTER_DEVICE
                    && status.get("rdev") instanceof Long number)) {
                throw new Fatal(problem);
            }
            // The layout of dev_t, for the kernel's 12 bits of major and 20 of minor.
            return ((number >> 8) & 0xfff) + ":" + ((number & 0xff) | ((number >> 12) & 0xfff00));
        } catch (IOException e) {
            throw new Fatal(problem, e);
        }
    }
}
