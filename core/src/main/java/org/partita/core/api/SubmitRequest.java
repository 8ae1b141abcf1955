package org.partita.core.api;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Script;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AttributeTextDeserializer;

/**
 * The request body that submits a job. It has exactly one of a script, a script in base64 and a command.
 *
 * @param attributes job attributes by their PBS names; output paths are absolute, or relative to PBS_O_WORKDIR
 * @param resources the requested resources, as with -l
 * @param variables the job's environment
 * @param directivePrefix the prefix that marks a directive, as for qsub -C
 * @param verbatim whether the script is stored byte for byte and its directives are not parsed, because the sender has
 *     already normalised and parsed it
 */
@ApiSchema(
        name = "Submission",
        description = "The body that submits a job. It has exactly one of a script, a script in base64 and a command.")
public record SubmitRequest(
        @Nullable String script,
        @Nullable Script scriptBase64,
        @Nullable List<String> command,

        @JsonDeserialize(contentUsing = AttributeTextDeserializer.class) @Nullable
        Map<String, String> attributes,

        @JsonDeserialize(contentUsing = AttributeTextDeserializer.class) @Nullable
        Map<String, String> resources,

        @Nullable Map<String, String> variables,
        @Nullable String directivePrefix,
        boolean verbatim) {
    /** Creates a request whose attributes are complete, so that the server does not parse the script's directives. */
    public static SubmitRequest verbatim(
            @Nullable String script,
            @Nullable Script scriptBase64,
            @Nullable List<String> command,
            @Nullable Map<String, String> attributes,
            @Nullable Map<String, String> resources,
            @Nullable Map<String, String> variables) {
        return new SubmitRequest(script, scriptBase64, command, attributes, resources, variables, null, true);
    }
}
