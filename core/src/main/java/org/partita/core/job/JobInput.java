package org.partita.core.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The bulky and private part of a job, which stays in the database until the job starts.
 *
 * @param command the program and its arguments; empty for a script job
 * @param submitArguments qsub's command line, for display
 */
public record JobInput(
        Map<String, String> variables,
        List<String> command,
        @Nullable String submitArguments) {
    public JobInput {
        variables = Collections.unmodifiableMap(new LinkedHashMap<>(variables));
        command = List.copyOf(command);
    }
}
