package org.partita.core.policy;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What a scheduler's sched_priv files said when they were last imported.
 *
 * @param values by attribute, from the last files that had no error
 * @param warnings the warnings about those same files
 * @param fault why the current files were refused
 * @param byOrigin the values that each home's files last gave, since each server of a failover pair has its own files
 */
public record SchedPrivImport(
        Map<String, String> values,
        List<String> warnings,
        @Nullable String fault,
        Map<String, Map<String, String>> byOrigin) {
    public static final SchedPrivImport NONE = new SchedPrivImport(Map.of(), List.of(), null, Map.of());

    public SchedPrivImport {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
        warnings = List.copyOf(warnings);
        byOrigin = Collections.unmodifiableMap(new TreeMap<>(byOrigin));
    }

    public SchedPrivImport withFault(String why) {
        return new SchedPrivImport(values, warnings, why, byOrigin);
    }

    /**
     * The values to compare a home's files with. Files that are imported for the first time do not unset the attributes
     * that they omit.
     */
    public Map<String, String> baseline(String origin, Map<String, String> imported) {
        Map<String, String> named = new TreeMap<>(values);
        named.keySet().retainAll(imported.keySet());
        return byOrigin.getOrDefault(origin, named);
    }

    public SchedPrivImport withImport(String origin, Map<String, String> imported, List<String> newWarnings) {
        Map<String, Map<String, String>> all = new TreeMap<>(byOrigin);
        all.put(origin, Collections.unmodifiableMap(new TreeMap<>(imported)));
        all.values().removeIf(Map::isEmpty);
        return new SchedPrivImport(imported, newWarnings, null, all);
    }
}
