package org.partita.mom.machine;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Fatal;

/**
 * One GPU.
 *
 * @param index its place among the mom's GPUs
 * @param device major:minor of its character device
 * @param near the CPUs that are closest to it, if that is known
 */
public record Gpu(
        int index, @Nullable String uuid, @Nullable String device, List<Integer> near) {
    private static final int MOST = 256;
    private static final int FILE_TYPE = 0170000;
    private static final int CHARACTER_DEVICE = 0020000;

    /** Reads --gpus. A number beyond what was found makes GPUs that are only counted, as for a trial. */
    public static List<Gpu> declared(String text, List<Gpu> found) {
        if (text.strip().matches("\\d{1,9}")) {
            int count = checked(Integer.parseInt(text.strip()));
            return IntStream.range(0, count)
                    .mapToObj(i -> i < found.size() ? found.get(i) : new Gpu(i, null, null, List.of()))
                    .toList();
        }
        List<String> devices = Stream.of(text.split(",", -1))
                .map(file -> device(file.strip()))
                .distinct()
                .toList();
        return IntStream.range(0, checked(devices.size()))
                .mapToObj(i -> found.stream()
                        .filter(gpu -> devices.get(i).equals(gpu.device()))
                        .findFirst()
                        .map(gpu -> new Gpu(i, gpu.uuid(), gpu.device(), gpu.near()))
                        .orElse(new Gpu(i, null, devices.get(i), List.of())))
                .toList();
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
