package org.partita.core.api;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Script;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AsText;

/**
 * The body that submits a job. It has exactly one of a script, a script in base64 and a command.
 *
 * @param attributes job attributes by their PBS names; output paths are absolute, or relative to PBS_O_WORKDIR
 * @param resources what -l asks for
 * @param variables the job's environment
 * @param directivePrefix what marks a directive, as for qsub -C
 * @param verbatim whether the script is stored byte for byte and its directives are left unread, since the sender has seen to both
 */
@ApiSchema(
        name = "Submission",
        description = "The body that submits a job. It has exactly one of a script, a script in base64 and a command.")
public record Submission(
        @Nullable String script,
        @Nullable Script scriptBase64,
        @Nullable List<String> command,

        @JsonDeserialize(contentUsing = AsText.class) @Nullable
        Map<String, String> attributes,

        @JsonDeserialize(contentUsing = AsText.class) @Nullable
        Map<String, String> resources,

        @Nullable Map<String, String> variables,
        @Nullable String directivePrefix,
        boolean verbatim) {
    /** One whose attributes say all, so that the directives of its script are not read. */
    public static Submission verbatim(
            @Nullable String script,
            @Nullable Script scriptBase64,
            @Nullable List<String> command,
            @Nullable Map<String, String> attributes,
            @Nullable Map<String, String> resources,
            @Nullable Map<String, String> variables) {
        return new Submission(script, scriptBase64, command, attributes, resources, variables, null, true);
    }
}
