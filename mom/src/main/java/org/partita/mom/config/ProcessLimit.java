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

/** A $rlimit line: a limit on each process of a job, named as in limits.conf. process_limits.c applies it. */
public record ProcessLimit(String name, long soft, long hard) {
    /** As an unsigned number this is the maximum, which is the kernel's RLIM_INFINITY. */
    private static final long UNLIMITED = -1;

    private static final List<String> SIZE_LIMITS =
            List.of("as", "core", "data", "fsize", "memlock", "msgqueue", "rss", "stack");
    private static final List<String> COUNT_LIMITS =
            List.of("cpu", "locks", "nice", "nofile", "nproc", "rtprio", "sigpending");

    static final String EXPECTED_ARGUMENTS =
            "a name, a limit, and perhaps a higher hard limit: 'unlimited', a size with its unit for "
                    + String.join(", ", SIZE_LIMITS) + ", or a number for " + String.join(", ", COUNT_LIMITS);

    /**
     * These are unlimited by default, because RDMA locks the memory that it sends and Fortran keeps arrays on the
     * stack.
     */
    private static final List<ProcessLimit> DEFAULTS =
            List.of(new ProcessLimit("memlock", UNLIMITED, UNLIMITED), new ProcessLimit("stack", UNLIMITED, UNLIMITED));

    /** Returns the effective limits: the last line for each name, or else the default. */
    public static Collection<ProcessLimit> of(MomConfig config) {
        Map<String, ProcessLimit> limits = new LinkedHashMap<>();
        Stream.concat(DEFAULTS.stream(), config.all(MomConfig.RLIMIT).stream())
                .forEach(limit -> limits.put(limit.name, limit));
        return limits.values();
    }

    public String text() {
        return name + " " + soft + " " + hard;
    }

    static Optional<ProcessLimit> parse(List<String> words) {
        if (words.size() != 2 && words.size() != 3) {
            return Optional.empty();
        }
        String name = words.get(0).toLowerCase(Locale.ROOT);
        return parseAmount(name, words.get(1))
                .flatMap(soft ->
                        parseAmount(name, words.get(words.size() - 1)).map(hard -> new ProcessLimit(name, soft, hard)))
                .filter(limit -> Long.compareUnsigned(limit.soft, limit.hard) <= 0);
    }

    /** A size needs a unit, since a bare number means kilobytes to ulimit and bytes to PBS. */
    private static Optional<Long> parseAmount(String name, String word) {
        if (word.equalsIgnoreCase("unlimited") && (SIZE_LIMITS.contains(name) || COUNT_LIMITS.contains(name))) {
            return Optional.of(UNLIMITED);
        }
        if (COUNT_LIMITS.contains(name) && word.matches("\\d{1,18}")) {
            return Optional.of(Long.parseLong(word));
        }
        try {
            return SIZE_LIMITS.contains(name) && word.matches("0|\\d.*\\p{Alpha}")
                    ? Optional.of(Size.parse(word).bytes())
                    : Optional.empty();
        } catch (Refusal notASize) {
            return Optional.empty();
        }
    }
}
