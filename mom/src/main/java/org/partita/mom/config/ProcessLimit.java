package org.partita.mom.config;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.partita.core.error.Refusal;
import org.partita.core.value.Size;

/** A $rlimit line: a limit on each process of a job, by its name in limits.conf. limits.c sets it. */
public record ProcessLimit(String name, long soft, long hard) {
    /** As an unsigned number it is the largest, and the kernel's RLIM_INFINITY. */
    private static final long UNLIMITED = -1;

    private static final List<String> SIZES =
            List.of("as", "core", "data", "fsize", "memlock", "msgqueue", "rss", "stack");
    private static final List<String> COUNTS =
            List.of("cpu", "locks", "nice", "nofile", "nproc", "rtprio", "sigpending");

    static final String EXPECTS =
            "a name, a limit, and perhaps a higher hard limit: 'unlimited', a size with its unit for "
                    + String.join(", ", SIZES) + ", or a number for " + String.join(", ", COUNTS);

    /** RDMA locks the memory that it sends, and Fortran keeps arrays on the stack. */
    private static final List<ProcessLimit> LIFTED =
            List.of(new ProcessLimit("memlock", UNLIMITED, UNLIMITED), new ProcessLimit("stack", UNLIMITED, UNLIMITED));

    /** The last line for each name, over the defaults. */
    public static Collection<ProcessLimit> of(MomConfig config) {
        Map<String, ProcessLimit> limits = new LinkedHashMap<>();
        Stream.concat(LIFTED.stream(), config.all(MomConfig.RLIMIT).stream())
                .forEach(limit -> limits.put(limit.name, limit));
        return limits.values();
    }

    public String text() {
        return name + " " + soft + " " + hard;
    }

    static Optional<ProcessLimit> read(List<String> words) {
        if (words.size() != 2 && words.size() != 3) {
            return Optional.empty();
        }
        String name = words.get(0).toLowerCase(Locale.ROOT);
        return amount(name, words.get(1))
                .flatMap(soft ->
                        amount(name, words.get(words.size() - 1)).map(hard -> new ProcessLimit(name, soft, hard)))
                .filter(limit -> Long.compareUnsigned(limit.soft, limit.hard) <= 0);
    }

    /** A size needs a unit, since a bare number means kilobytes to ulimit and bytes to PBS. */
    private static Optional<Long> amount(String name, String word) {
        if (word.equalsIgnoreCase("unlimited") && (SIZES.contains(name) || COUNTS.contains(name))) {
            return Optional.of(UNLIMITED);
        }
        if (COUNTS.contains(name) && word.matches("\\d{1,18}")) {
            return Optional.of(Long.parseLong(word));
        }
        try {
            return SIZES.contains(name) && word.matches("0|\\d.*\\p{Alpha}")
                    ? Optional.of(Size.parse(word).bytes())
                    : Optional.empty();
        } catch (Refusal notASize) {
            return Optional.empty();
        }
    }
}
