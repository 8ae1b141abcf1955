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
 */
public record LastImport(
        Map<String, String> values,
        List<String> warnings,
        @Nullable String fault) {
    public static final LastImport NONE = new LastImport(Map.of(), List.of(), null);

    public LastImport {
        values = Collections.unmodifiableMap(new TreeMap<>(values));
        warnings = List.copyOf(warnings);
    }

    public LastImport refused(String why) {
        return new LastImport(values, warnings, why);
    }
}
