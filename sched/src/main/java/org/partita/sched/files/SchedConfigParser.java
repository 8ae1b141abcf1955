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
import org.partita.core.attribute.AttributeShape;
import org.partita.core.attribute.AttributeType;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.InputLimit;
import org.partita.core.error.Refusal;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.policy.BadLineException;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PolicyFile;
import org.partita.core.policy.PrimeTimeSetting;
import org.partita.core.syntax.TextLines;
import org.partita.core.value.TextList;
import org.partita.core.wire.FromSched;

/** Reads sched_config: lines of KEY: VALUE [prime|non_prime|all|none], where each key is a policy attribute. */
final class SchedConfigParser {
    private static final Pattern KEYED = Pattern.compile("([\\w.-]+)\\s*:\\s*(.*)");
    private static final Pattern QUOTED = Pattern.compile("(?:\"([^\"]*)\"|'([^']*)')([^#]*)(?:#.*)?");
    private static final Pattern TIME = Pattern.compile("(?i)prime|non[-_]?prime|all|none");
    private static final String PRIME = "prime";
    private static final String NON_PRIME = "non_prime";

    /** The value that follows a key, and the times (prime, non_prime) at which it applies. */
    private record TimedValue(String value, List<String> times) {
        static TimedValue parse(String text) {
            if (text.startsWith("\"") || text.startsWith("'")) {
                Matcher parts = QUOTED.matcher(text);
                require(parts.matches(), "the quote is not closed");
                String time = parts.group(3).strip();
                require(
                        time.isEmpty() || TIME.matcher(time).matches(),
                        "expected prime, non_prime, all or none after the value, not '" + time + "'");
                return new TimedValue(
                        Objects.requireNonNullElse(parts.group(1), parts.group(2))
                                .strip(),
                        times(time));
            }
            String bare = text.replaceFirst("(^| )#.*", "").strip();
            require(!bare.isEmpty(), "a value is missing");
            int last = bare.lastIndexOf(' ');
            return last > 0 && TIME.matcher(bare.substring(last + 1)).matches()
                    ? new TimedValue(bare.substring(0, last).strip(), times(bare.substring(last + 1)))
                    : new TimedValue(bare, times(""));
        }

        private static List<String> times(String word) {
            return switch (word.toLowerCase(Locale.ROOT)) {
                case "", "all" -> List.of(PRIME, NON_PRIME);
                case "none" -> List.of();
                case PRIME -> List.of(PRIME);
                default -> List.of(NON_PRIME);
            };
        }

        /** Translates yes, on, no and off, which the file accepts for a boolean and qmgr does not. */
        TimedValue normalizedFor(Attribute<?> key) {
            return key.type().syntaxHelp().startsWith(AttributeType.BOOLEAN.syntaxHelp())
                    ? new TimedValue(
                            value.replaceFirst("(?i)^(yes|on)$", "True").replaceFirst("(?i)^(no|off)$", "False"), times)
                    : this;
        }

        /** Returns the value in qmgr's syntax, where each item names its own time. */
        String toQmgrText() {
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

    /** Throws {@link BadLineException}. */
    SchedConfigParser(List<String> written) {
        List<String> lines = TextLines.joinContinued(written);
        for (int number = 1; number <= lines.size(); number++) {
            String line = lines.get(number - 1).replaceAll("\\h", " ").strip();
            try {
                if (!line.isEmpty() && !line.startsWith("#")) {
                    parseLine(number, line);
                }
            } catch (Refusal refusal) {
                throw new BadLineException(number, Objects.requireNonNullElse(refusal.hint(), refusal.line()));
            }
        }
        String shares = PolicyAttributes.UNKNOWN_SHARES.name();
        if (!keys.contains(shares) && OpenPbsKeys.isCopiedFromOpenPbs(lines, keys)) {
            byLine.put(lines.size() + 1, new FromSched.Setting(shares, "0", PolicyFile.OPENPBS_DEFAULT_SOURCE));
        }
    }

    List<FromSched.Setting> settings() {
        return List.copyOf(byLine.values());
    }

    List<String> warnings() {
        return warnings;
    }

    private void parseLine(int number, String line) {
        Matcher parts = KEYED.matcher(line);
        require(parts.matches(), "expected KEY: VALUE");
        keys.add(parts.group(1).toLowerCase(Locale.ROOT));
        Optional<String> ignoredWarning = IgnoredConfigKeys.warning(parts.group(1));
        if (ignoredWarning.isPresent()) {
            warnings.add(location(number) + ": " + ignoredWarning.get());
            return;
        }
        Attribute<?> key = key(parts.group(1));
        require(byLine.size() < InputLimit.EDITS.max(), "a file may have at most " + InputLimit.EDITS.max() + " keys");
        try {
            addOrSkip(number, key, TimedValue.parse(parts.group(2)).normalizedFor(key));
        } catch (Refusal refusal) {
            throw refusal.because(key.name() + ": " + Objects.requireNonNullElse(refusal.hint(), refusal.line()));
        }
    }

    private static Attribute<?> key(String name) {
        Attribute<?> key = PolicyAttributes.TABLE.find(name).orElseThrow(() -> {
            String hint = Sched.TABLE.find(name).isPresent()
                    ? "it is no part of the policy, and only qmgr sets it"
                    : SpellingSuggester.didYouMean(
                            name,
                            PolicyAttributes.TABLE.all().stream()
                                    .map(Attribute::name)
                                    .toList());
            return ErrorCode.UNKNOWN_ATTRIBUTE.because("unknown key " + name + (hint == null ? "" : "; " + hint));
        });
        require(!PolicyFile.isWholeFile(key), key.name() + " is a file of its own");
        return key;
    }

    /**
     * Adds a setting. A value that OpenPBS accepts and Partita cannot use is skipped with a warning, instead of failing
     * the whole file.
     */
    private void addOrSkip(int number, Attribute<?> key, TimedValue timedValue) {
        try {
            add(number, key, timedValue);
        } catch (Refusal refusal) {
            if (!OpenPbsKeys.acceptsValue(key.name(), timedValue.value())) {
                throw refusal;
            }
            String cause = key.equals(PolicyAttributes.SERVER_DYN_RES)
                            && timedValue.value().contains(",")
                    ? "its command holds a comma; put it in a script"
                    : Objects.requireNonNullElse(refusal.hint(), refusal.line());
            warnings.add(PolicyFile.skippedLineWarning(location(number), key.name(), cause));
        }
    }

    private void add(int number, Attribute<?> key, TimedValue timedValue) {
        require(timedValue.value().indexOf('\uFFFD') < 0, "the value is not UTF-8 text");
        if (timedValue.value().isEmpty()) {
            return;
        }
        boolean isTimed = key.parse(timedValue.value()) instanceof PrimeTimeSetting;
        if (timedValue.times().isEmpty()) {
            return;
        }
        if (!isTimed && timedValue.times().size() == 1) {
            require(OpenPbsKeys.includes(key.name()), "it cannot differ between prime and non-prime time");
            warnings.add(location(number) + ": " + timedValue.times().get(0) + " has no effect, and " + key.name()
                    + " holds at all times");
            add(number, key, new TimedValue(timedValue.value(), List.of(PRIME, NON_PRIME)));
            return;
        }
        String value = key.type().parser().apply(timedValue.toQmgrText()).text();
        if (key.shape() != AttributeShape.LIST) {
            overrideEarlierLines(number, key, timedValue.times(), isTimed);
        }
        byLine.put(number, new FromSched.Setting(key.name(), value, location(number)));
    }

    /**
     * Warns about the earlier lines that this one overrides. The lines of a list accumulate, but for any other key the
     * last line wins. A timed value resolves that itself, so its earlier lines are kept.
     */
    private void overrideEarlierLines(int number, Attribute<?> key, List<String> times, boolean isTimed) {
        Set<Integer> earlier = new TreeSet<>();
        times.forEach(time -> Optional.ofNullable(lineByKeyAndTime.put(key.name() + " " + time, number))
                .ifPresent(earlier::add));
        for (int line : earlier) {
            warnings.add(location(number) + ": " + key.name() + " overrides line " + line);
            if (!isTimed) {
                byLine.remove(line);
            }
        }
    }

    private static String location(int number) {
        return PolicyFile.SCHED_CONFIG.fileName() + " line " + number;
    }

    private static void require(boolean condition, String problem) {
        if (!condition) {
            throw ErrorCode.BAD_VALUE.because(problem);
        }
    }
}
