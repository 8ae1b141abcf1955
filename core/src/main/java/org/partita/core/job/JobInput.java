package org.partita.core.job;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.PinnedFormat;

/**
 * The bulky and private part of a job, which stays in the database until the job starts.
 *
 * @param command the program and its arguments; empty for a script job
 * @param submitArguments qsub's command line, for display
 */
@PinnedFormat("database/job-input")
public record JobInput(
        Map<String, String> variables,
        List<String> command,
        @Nullable String submitArguments) {
    /** The only variable that is not private: the directory in which the job was submitted. */
    public static final String WORKDIR = "PBS_O_WORKDIR";

    public JobInput {
        variables = Collections.unmodifiableMap(new LinkedHashMap<>(variables));
        command = List.copyOf(command);
    }

    /** The part of a job's input that other users may see. */
    public static JobInput ofWorkdir(@Nullable String workdir) {
        return new JobInput(workdir == null ? Map.of() : Map.of(WORKDIR, workdir), List.of(), null);
    }
}
