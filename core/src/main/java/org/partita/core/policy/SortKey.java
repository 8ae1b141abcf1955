package org.partita.core.policy;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.error.ErrorCode;

/** One key of job_sort_key or node_sort_key: NAME HIGH|LOW, and for nodes perhaps a measure. */
public record SortKey(String name, boolean highFirst, Measure measure) {
    public static final String JOB_PRIORITY = "job_priority";
    public static final String FAIRSHARE_PERC = "fairshare_perc";
    public static final String SORT_PRIORITY = "sort_priority";
    private static final Pattern FORM = Pattern.compile("(?i)([\\w-]+)\\s+(high|low)(?:\\s+(total|assigned|unused))?");

    /** Which amount of a node's resource counts. */
    public enum Measure {
        TOTAL,
        ASSIGNED,
        UNUSED
    }

    static SortKey ofNodes(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            throw ErrorCode.BAD_VALUE.because("expected a name and HIGH or LOW, not '" + text + "'");
        }
        String measure = Objects.requireNonNullElse(parts.group(3), "total");
        return new SortKey(
                parts.group(1).toLowerCase(Locale.ROOT),
                parts.group(2).equalsIgnoreCase("high"),
                Measure.valueOf(measure.toUpperCase(Locale.ROOT)));
    }

    static SortKey ofJobs(String text) {
        SortKey key = ofNodes(text);
        if (key.measure != Measure.TOTAL) {
            throw ErrorCode.BAD_VALUE.because("assigned and unused are for node_sort_key");
        }
        return key.name.equals(SORT_PRIORITY) ? new SortKey(JOB_PRIORITY, key.highFirst, key.measure) : key;
    }

    public String text() {
        return name
                + (highFirst ? " HIGH" : " LOW")
                + (measure == Measure.TOTAL ? "" : " " + measure.name().toLowerCase(Locale.ROOT));
    }
}
