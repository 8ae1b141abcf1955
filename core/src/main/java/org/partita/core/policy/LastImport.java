package org.partita.core.policy;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a scheduler's files said when they were last read.
 *
 * @param values by attribute, from the last files that had no fault
 * @param warnings about those same files
 * @param fault why the files as they are now were refused
 * @param byOrigin the values that each home's files last gave, since each server of a failover pair has its own
 */
public record LastImport(
        Map<String, String> values,
        List<String> warnings,
        @Nullable String fault,
        Map<String, Map<String, String>> byOrigin) {
    public static final LastImport NONE = new LastImport(Map.of(), List.of(), null, Map.of());

    public LastImport {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
        warnings = List.copyOf(warnings);
        byOrigin = Collections.unmodifiableMap(new TreeMap<>(byOrigin));
    }

    public LastImport refused(String why) {
        return new LastImport(values, warnings, why, byOrigin);
    }

    /** What to compare a home's files with. Those that are read for the first time unset nothing by their silence. */
    public Map<String, String> baseline(String origin, Map<String, String> now) {
        Map<String, String> named = new TreeMap<>(values);
        named.keySet().retainAll(now.keySet());
        return byOrigin.getOrDefault(origin, named);
    }

    public LastImport taking(String origin, Map<String, String> now, List<String> said) {
        Map<String, Map<String, String>> all = new TreeMap<>(byOrigin);
        all.put(origin, Collections.unmodifiableMap(new TreeMap<>(now)));
        all.values().removeIf(Map::isEmpty);
        return new LastImport(now, said, null, all);
    }
}
