package org.partita.core.job;

import java.util.EnumMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;

/**
 * The value of a job's depend attribute. A job keeps the dependencies that are still open, and perhaps a few that were
 * met recently. It keeps none of the "before" types, which are stored on the other job as the matching "after" types.
 *
 * @param unnamed PBS's on:N, the number of jobs that have yet to name this one with a "before" type
 */
public record Dependencies(List<Dependency> named, int unnamed) {
    public static final Dependencies NONE = new Dependencies(List.of(), 0);
    private static final int MAX_UNNAMED = 999_999_999;

    public static Dependencies parse(String text) {
        Set<Dependency> named = new LinkedHashSet<>();
        int unnamed = 0;
        for (String item : text.split(",", -1)) {
            List<String> words =
                    Stream.of(item.split(":", -1)).map(String::strip).toList();
            if (words.size() == 2
                    && words.get(0).equalsIgnoreCase("on")
                    && words.get(1).matches("\\d{1,9}")) {
                unnamed = Math.min(MAX_UNNAMED, unnamed + Integer.parseInt(words.get(1)));
                continue;
            }
            Dependency.Type type = Stream.of(Dependency.Type.values())
                    .filter(each -> words.size() > 1 && each.text().equalsIgnoreCase(words.get(0)))
                    .findFirst()
                    .orElseThrow(() -> ErrorCode.BAD_VALUE.because(
                            "expected TYPE:ID[:ID...] or on:COUNT, with a type such as afterok"));
            for (String id : words.subList(1, words.size())) {
                named.add(new Dependency(type, jobOf(id)));
                InputLimit.DEPENDENCIES.check(named.size());
            }
        }
        return new Dependencies(List.copyOf(named), unnamed);
    }

    /** Whether these dependencies keep the job from starting. */
    public boolean isBlocking() {
        return unnamed > 0 || named.stream().anyMatch(each -> each.type() != Dependency.Type.RUNONE);
    }

    public Dependencies plus(Dependency added) {
        List<Dependency> all =
                Stream.concat(named.stream(), Stream.of(added)).distinct().toList();
        return new Dependencies(all, added.type() == Dependency.Type.RUNONE ? unnamed : Math.max(0, unnamed - 1));
    }

    public Dependencies only(Predicate<Dependency> kept) {
        return new Dependencies(named.stream().filter(kept).toList(), unnamed);
    }

    /** Returns only the runone dependencies, which do not block the job. */
    public Dependencies withoutBlocking() {
        return new Dependencies(
                only(each -> each.type() == Dependency.Type.RUNONE).named(), 0);
    }

    public String text(LongFunction<String> id) {
        Map<Dependency.Type, StringJoiner> byType = new EnumMap<>(Dependency.Type.class);
        named.forEach(each -> byType.computeIfAbsent(each.type(), type -> new StringJoiner(":").add(type.text()))
                .add(id.apply(each.job())));
        return Stream.concat(
                        byType.values().stream().map(StringJoiner::toString),
                        Stream.of("on:" + unnamed).filter(on -> unnamed > 0))
                .collect(Collectors.joining(","));
    }

    private static long jobOf(String id) {
        JobRef ref = JobRef.parse(id).orElseThrow(() -> ErrorCode.BAD_VALUE.because("'" + id + "' is not a job id"));
        if (ref.indices() != null) {
            throw ErrorCode.BAD_VALUE.because("a dependency names a whole array, not a subjob");
        }
        return ref.number();
    }
}
