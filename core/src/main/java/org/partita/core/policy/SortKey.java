package org.partita.core.policy;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/**
 * One key of job_sort_key or node_sort_key: NAME HIGH|LOW, for nodes optionally followed by total, assigned or unused.
 */
public record SortKey(String name, boolean highFirst, Measure measure) {
    public static final String JOB_PRIORITY = "job_priority";
    public static final String FAIRSHARE_PERC = "fairshare_perc";
    public static final String SORT_PRIORITY = "sort_priority";
    public static final String PREEMPT_PRIORITY = "preempt_priority";
    public static final String LAST_USED_TIME = "last_used_time";

    /** The keys that are not resources. */
    public static final List<String> SPECIAL_JOB_KEYS = List.of(JOB_PRIORITY, FAIRSHARE_PERC, PREEMPT_PRIORITY);

    public static final List<String> SPECIAL_NODE_KEYS = List.of(SORT_PRIORITY, LAST_USED_TIME);

    private static final Map<String, String> LEGACY_JOB_KEYS =
            Map.of(SORT_PRIORITY, JOB_PRIORITY, "fair_share_perc", FAIRSHARE_PERC);
    private static final Pattern FORM = Pattern.compile("(?i)([\\w-]+)\\s+(high|low)(?:\\s+(total|assigned|unused))?");

    /** Which amount of a node's resource counts. */
    public enum Measure {
        TOTAL,
        ASSIGNED,
        UNUSED
    }

    static SortKey parseNodeKey(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected a name and HIGH or LOW, not '" + text + "'");
        }
        String name = parts.group(1).toLowerCase(Locale.ROOT);
        String measure = parts.group(3) == null || SPECIAL_NODE_KEYS.contains(name) ? "total" : parts.group(3);
        return new SortKey(
                name, parts.group(2).equalsIgnoreCase("high"), Measure.valueOf(measure.toUpperCase(Locale.ROOT)));
    }

    static SortKey parseJobKey(String text) {
        SortKey key = parseNodeKey(text);
        if (key.measure != Measure.TOTAL) {
            throw ErrorCode.BAD_VALUE.because("assigned and unused are for node_sort_key");
        }
        return new SortKey(LEGACY_JOB_KEYS.getOrDefault(key.name, key.name), key.highFirst, key.measure);
    }

    /** Whether the order of nodes under this key changes as jobs start and end. */
    public boolean dependsOnLoad() {
        return measure != Measure.TOTAL || name.equals(LAST_USED_TIME);
    }

    public String text() {
        return name
                + (highFirst ? " HIGH" : " LOW")
                + (measure == Measure.TOTAL ? "" : " " + measure.name().toLowerCase(Locale.ROOT));
    }
}
