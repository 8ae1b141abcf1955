package org.partita.sched.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeType;
import org.partita.core.attribute.Shape;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Limit;
import org.partita.core.error.Refusal;
import org.partita.core.error.Spelling;
import org.partita.core.policy.BadLine;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.Timed;
import org.partita.core.syntax.ContinuedLines;
import org.partita.core.value.TextList;
import org.partita.core.wire.FromSched;

/** Reads sched_config: lines of KEY: VALUE [prime|non_prime|all|none], where each key is a policy attribute. */
final class SchedConfig {
    private static final Pattern KEYED = Pattern.compile("([\\w.-]+)\\s*:\\s*(.*)");
    private static final Pattern QUOTED = Pattern.compile("(?:\"([^\"]*)\"|'([^']*)')([^#]*)(?:#.*)?");
    private static final Pattern TIME = Pattern.compile("(?i)prime|non[-_]?prime|all|none");
    private static final String PRIME = "prime";
    private static final String NON_PRIME = "non_prime";

    /** What follows a key, and the times at which it holds. */
    private record Given(String value, List<String> times) {
        static Given parse(String text) {
            if (text.startsWith("\"") || text.startsWith("'")) {
                Matcher parts = QUOTED.matcher(text);
                require(parts.matches(), "the quote is not closed");
                String time = parts.group(3).strip();
                require(
                        time.isEmpty() || TIME.matcher(time).matches(),
                        "expected prime, non_prime, all or none after the value, not '" + time + "'");
                return new Given(
                        Objects.requireNonNullElse(parts.group(1), parts.group(2))
                                .strip(),
                        times(time));
            }
            String bare = text.replaceFirst("(^| )#.*", "").strip();
            require(!bare.isEmpty(), "a value is missing");
            int last = bare.lastIndexOf(' ');
            return last > 0 && TIME.matcher(bare.substring(last + 1)).matches()
                    ? new Given(bare.substring(0, last).strip(), times(bare.substring(last + 1)))
                    : new Given(bare, times(""));
        }

        private static List<String> times(String word) {
            return switch (word.toLowerCase(Locale.ROOT)) {
                case "", "all" -> List.of(PRIME, NON_PRIME);
                case "none" -> List.of();
                case PRIME -> List.of(PRIME);
                default -> List.of(NON_PRIME);
            };
        }

        /** The file has more words for a boolean than qmgr has. */
        Given spelledFor(Attribute<?> key) {
            return key.type().expects().startsWith(AttributeType.BOOLEAN.expects())
                    ? new Given(
                            value.replaceFirst("(?i)^(yes|on)$", "True").replaceFirst("(?i)^(no|off)$", "False"), times)
                    : this;
        }

        /** As qmgr takes it, where each item names its own time. */
        String timed() {
            return times.size() == 2
                    ? value
                    : TextList.parse(value).items().stream()
                            .map(item -> item + " " + times.get(0))
                            .collect(Collectors.joining(","));
        }
    }

    private final Map<Integer, FromSched.Setting> byLine = new TreeMap<>();
    private final Map<String, Integer> lineByKeyAndTime = new HashMap<>();
    private final List<String> warnings = new ArrayList<>();
    private final Set<String> keys = new HashSet<>();

    /** Throws {@link BadLine}. */
    SchedConfig(List<String> written) {
        List<String> lines = ContinuedLines.join(written);
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).replaceAll("[\\h\uFEFF]", " ").strip();
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    read(number, line);
                }
            } catch (Refusal refusal) {
                throw new BadLine(number, Objects.requireNonNullElse(refusal.hint(), refusal.line()));
            }
        }
        String shares = PolicyAttributes.UNKNOWN_SHARES.name();
        if (!keys.contains(shares) && OpenPbsKeys.isCopy(lines, keys)) {
            byLine.put(lines.size() + 1, new FromSched.Setting(shares, "0", PolicyFile.DEFAULT_OF_COPY));
        }
    }

    List<FromSched.Setting> settings() {
        return List.copyOf(byLine.values());
    }

    List<String> warnings() {
        return warnings;
    }

    private void read(int number, String line) {
        Matcher parts = KEYED.matcher(line);
        require(parts.matches(), "expected KEY: VALUE");
        keys.add(parts.group(1).toLowerCase(Locale.ROOT));
        Optional<String> idle = IdleKeys.warning(parts.group(1));
        if (idle.isPresent()) {
            warnings.add(place(number) + ": " + idle.get());
            return;
        }
        Attribute<?> key = key(parts.group(1));
        require(byLine.size() < Limit.EDITS.most(), "a file may have at most " + Limit.EDITS.most() + " keys");
        try {
            addOrLeaveOut(number, key, Given.parse(parts.group(2)).spelledFor(key));
        } catch (Refusal refusal) {
            throw refusal.because(key.name() + ": " + Objects.requireNonNullElse(refusal.hint(), refusal.line()));
        }
    }

    private static Attribute<?> key(String name) {
        Attribute<?> key = PolicyAttributes.TABLE.find(name).orElseThrow(() -> {
            String hint = Sched.TABLE.find(name).isPresent()
                    ? "it is no part of the policy, and only qmgr sets it"
                    : Spelling.hint(
                            name,
                            PolicyAttributes.TABLE.all().stream()
                                    .map(Attribute::name)
                                    .toList());
            return ErrorCode.UNKNOWN_ATTRIBUTE.because("unknown key " + name + (hint == null ? "" : "; " + hint));
        });
        require(!PolicyFile.isWholeFile(key), key.name() + " is a file of its own");
        return key;
    }

    /** A line that OpenPBS reads costs only itself. */
    private void addOrLeaveOut(int number, Attribute<?> key, Given given) {
        try {
            add(number, key, given);
        } catch (Refusal refusal) {
            if (!OpenPbsKeys.readsMoreWidely(key.name(), given.value())) {
                throw refusal;
            }
            String cause =
                    key.equals(PolicyAttributes.SERVER_DYN_RES) && given.value().contains(",")
                            ? "its command holds a comma; put it in a script"
                            : Objects.requireNonNullElse(refusal.hint(), refusal.line());
            warnings.add(PolicyFile.leftOut(place(number), key.name(), cause));
        }
    }

    private void add(int number, Attribute<?> key, Given given) {
        require(given.value().indexOf('\uFFFD') < 0, "the value is not UTF-8 text");
        if (given.value().isEmpty()) {
            return;
        }
        boolean isTimed = key.parse(given.value()) instanceof Timed;
        if (given.times().isEmpty()) {
            return;
        }
        if (!isTimed && given.times().size() == 1) {
            require(OpenPbsKeys.includes(key.name()), "it cannot differ between prime and non-prime time");
            warnings.add(place(number) + ": " + given.times().get(0) + " has no effect, and " + key.name()
                    + " holds at all times");
            add(number, key, new Given(given.value(), List.of(PRIME, NON_PRIME)));
            return;
        }
        String value = key.type().parser().apply(given.timed()).text();
        if (key.shape() != Shape.LIST) {
            supersede(number, key, given.times(), isTimed);
        }
        byLine.put(number, new FromSched.Setting(key.name(), value, place(number)));
    }

    /** The lines of a list add up. Of any other key the last line holds, which a timed value works out itself. */
    private void supersede(int number, Attribute<?> key, List<String> times, boolean isTimed) {
        Set<Integer> earlier = new TreeSet<>();
        times.forEach(time -> Optional.ofNullable(lineByKeyAndTime.put(key.name() + " " + time, number))
                .ifPresent(earlier::add));
        for (int line : earlier) {
            warnings.add(place(number) + ": " + key.name() + " overrides line " + line);
            if (!isTimed) {
                byLine.remove(line);
            }
        }
    }

    private static String place(int number) {
        return PolicyFile.SCHED_CONFIG.fileName() + " line " + number;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw ErrorCode.BAD_VALUE.because(problem);
        }
    }
}
