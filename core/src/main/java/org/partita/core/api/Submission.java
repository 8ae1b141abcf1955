package org.partita.core.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Script;

/**
 * The body that submits a job. It has exactly one of a script, a script in base64 and a command.
 *
 * @param attributes job attributes by their PBS names, as text; output paths are absolute, or relative to PBS_O_WORKDIR
 * @param resources what -l asks for, as text
 * @param variables the job's environment
 */
public record Submission(
        @Nullable String script,
        @Nullable Script scriptBase64,
        @Nullable List<String> command,
        @Nullable Map<String, String> attributes,
        @Nullable Map<String, String> resources,
        @Nullable Map<String, String> variables) {}
