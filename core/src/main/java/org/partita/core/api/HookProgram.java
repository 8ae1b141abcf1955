package org.partita.core.api;

import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Script;

/** The body that imports a hook's program, with one of its two fields. An export has the second. */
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
