package org.partita.core.qsub;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.partita.core.attribute.AttributeFlag;
import org.partita.core.job.JobAttributes;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.value.TextList;

/**
 * Merges the values of a job's or a reservation's attribute that is given more than once. Its flags say whether values
 * accumulate; otherwise one wins. A source is the command line, the directives, a request's attributes, or the server's
 * default_qsub_arguments. A stronger source takes precedence over a weaker one.
 */
public final class RepeatedOptions {
    private RepeatedOptions() {}

    /** Combines the values that one source gives, in order. In a conflict, the later value wins. */
    public static String combine(String attribute, List<String> values) {
        String last = values.get(values.size() - 1);
        // An empty value unsets the attribute.
        if (values.size() == 1 || last.isEmpty()) {
            return last;
        }
        if (keepsAllValues(attribute)) {
            return values.stream().filter(value -> !value.isEmpty()).collect(Collectors.joining(","));
        }
        if (is(attribute, AttributeFlag.ADDS_LETTERS) && !last.equals("n")) {
            return distinctLetters(values.subList(values.lastIndexOf("n") + 1, values.size()));
        }
        return is(attribute, AttributeFlag.ADDS_HOSTS) ? lastForEachHost(values) : last;
    }

    /** Merges the attributes of two sources. */
    public static Map<String, String> mergeSources(Map<String, String> stronger, Map<String, String> weaker) {
        Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        stronger.forEach((name, value) -> given.merge(name, value, (a, b) -> combine(name, List.of(a, b))));
        weaker.forEach((name, value) -> given.merge(name, value, (own, other) -> mergeSources(name, own, other)));
        return given;
    }

    /** Merges the values that two sources give for one attribute. */
    public static String mergeSources(String attribute, String stronger, String weaker) {
        return overridesWeakerSources(attribute) ? stronger : combine(attribute, List.of(weaker, stronger));
    }

    /** Returns whether a source's value for the attribute entirely replaces the values of weaker sources. */
    static boolean overridesWeakerSources(String attribute) {
        return !is(attribute, AttributeFlag.ADDS_ITEMS_ACROSS_SOURCES);
    }

    /** Returns whether all values of the attribute are kept, so that none ever overrides another. */
    static boolean keepsAllValues(String attribute) {
        return is(attribute, AttributeFlag.ADDS_ITEMS) || is(attribute, AttributeFlag.ADDS_ITEMS_ACROSS_SOURCES);
    }

    private static boolean is(String name, AttributeFlag flag) {
        return JobAttributes.TABLE
                .find(name)
                .or(() -> ReservationAttributes.TABLE.find(name))
                .filter(attribute -> attribute.is(flag))
                .isPresent();
    }

    private static String distinctLetters(List<String> values) {
        return String.join("", values)
                .chars()
                .distinct()
                .mapToObj(Character::toString)
                .collect(Collectors.joining());
    }

    private static String lastForEachHost(List<String> values) {
        Map<String, String> byHost = new LinkedHashMap<>();
        values.stream()
                .flatMap(value -> TextList.parse(value).items().stream())
                .forEach(item -> byHost.put(item.contains("@") ? item.substring(item.lastIndexOf('@')) : "", item));
        return String.join(",", byHost.values());
    }
}
