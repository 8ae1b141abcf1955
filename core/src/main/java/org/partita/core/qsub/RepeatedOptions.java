package org.partita.core.qsub;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.partita.core.attribute.Attribute;
import org.partita.core.job.JobAttributes;
import org.partita.core.reservation.ReservationAttributes;
import org.partita.core.value.TextList;

/**
 * What it means to give an attribute of a job or a reservation more than once. Lists add up; of other values, one wins. A source is
 * the command line, the directives, a request's attributes, or the server's default_qsub_arguments.
 */
public final class RepeatedOptions {
    private enum Rule {
        ONE_WINS,
        /** A job must not run without any of these, so they add up even across sources. */
        REQUIREMENTS,
        NAMES,
        /** As in -m abe, where n stands for none. */
        LETTERS,
        /** Items are value[@host], and one wins for each host. */
        BY_HOST
    }

    private static final Map<String, Rule> RULES = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    static {
        declare(Rule.REQUIREMENTS, JobAttributes.DEPEND, JobAttributes.STAGE_IN, JobAttributes.STAGE_OUT);
        declare(
                Rule.NAMES,
                JobAttributes.MAIL_USERS,
                JobAttributes.USER_LIST,
                ReservationAttributes.USERS,
                ReservationAttributes.GROUPS,
                ReservationAttributes.HOSTS);
        declare(
                Rule.LETTERS,
                JobAttributes.MAIL_POINTS,
                JobAttributes.KEEP,
                JobAttributes.REMOVE_FILES,
                JobAttributes.HOLDS);
        declare(Rule.BY_HOST, JobAttributes.SHELL, JobAttributes.GROUP_LIST);
    }

    private RepeatedOptions() {}

    /** The value of what one source gives in this order, where a later value beats an earlier one. */
    public static String combined(String attribute, List<String> values) {
        String last = values.get(values.size() - 1);
        // An empty value unsets.
        if (values.size() == 1 || last.isEmpty()) {
            return last;
        }
        return switch (ruleOf(attribute)) {
            case ONE_WINS -> last;
            case REQUIREMENTS, NAMES ->
                values.stream().filter(value -> !value.isEmpty()).collect(Collectors.joining(","));
            case LETTERS ->
                last.equals("n") ? last : letters(values.subList(values.lastIndexOf("n") + 1, values.size()));
            case BY_HOST -> lastForEachHost(values);
        };
    }

    /** The attributes of two sources. */
    public static Map<String, String> over(Map<String, String> stronger, Map<String, String> weaker) {
        Map<String, String> given = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        stronger.forEach((name, value) -> given.merge(name, value, (a, b) -> combined(name, List.of(a, b))));
        weaker.forEach((name, value) -> given.merge(name, value, (own, other) -> over(name, own, other)));
        return given;
    }

    /** The value of an attribute that two sources give. */
    public static String over(String attribute, String stronger, String weaker) {
        return isReplacedWhole(attribute) ? stronger : combined(attribute, List.of(weaker, stronger));
    }

    /** Whether a source that gives it makes what weaker sources give moot. */
    static boolean isReplacedWhole(String attribute) {
        return ruleOf(attribute) != Rule.REQUIREMENTS;
    }

    /** Whether no value of it ever beats another. */
    static boolean keepsAll(String attribute) {
        return ruleOf(attribute) == Rule.REQUIREMENTS || ruleOf(attribute) == Rule.NAMES;
    }

    private static Rule ruleOf(String attribute) {
        return RULES.getOrDefault(attribute, Rule.ONE_WINS);
    }

    private static void declare(Rule rule, Attribute<?>... attributes) {
        for (Attribute<?> attribute : attributes) {
            RULES.put(attribute.name(), rule);
        }
    }

    private static String letters(List<String> values) {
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
