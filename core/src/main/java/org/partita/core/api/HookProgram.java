package org.partita.core.api;

import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Script;
import org.partita.core.json.ApiSchema;

@ApiSchema(
        name = "HookProgram",
        description = "A hook's program. An import has one of the two fields, and an export has script_base64.")
public record HookProgram(@Nullable String script, @Nullable Script scriptBase64) {
    public Script content() {
        if (script != null && scriptBase64 == null) {
            return Script.of(script);
        }
        if (script == null && scriptBase64 != null) {
            return scriptBase64;
        }
        throw ErrorCode.INVALID_REQUEST.because("give exactly one of script and script_base64");
    }
}
