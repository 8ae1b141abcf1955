package org.partita.core.api;

import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.json.ApiSchema;

/**
 * An error response in the format of RFC 9457, with PBS's error number.
 *
 * @param detail the line that PBS prints
 * @param hint the cause or the remedy, where that line leaves it out
 * @param job the full id of the job, in a list of errors
 */
@ApiSchema(name = "Problem", description = "An error in the form of RFC 9457, with PBS's error number.")
public record ProblemDetails(
        String type,
        String title,
        int status,
        int code,
        String detail,
        @Nullable String hint,
        @Nullable String job) {

    public static ProblemDetails of(Refusal refusal) {
        return of(refusal, null);
    }

    public static ProblemDetails of(Refusal refusal, @Nullable String job) {
        ErrorCode code = refusal.code();
        String type = "urn:partita:" + code.name().toLowerCase(Locale.ROOT).replace('_', '-');
        return new ProblemDetails(
                type, code.text().strip(), code.httpStatus(), code.number(), refusal.line(), refusal.hint(), job);
    }

    /** The detail and the hint as one line. */
    public String message() {
        return detail.strip() + (hint == null ? "" : ": " + hint);
    }

    public Refusal toRefusal() {
        return new Refusal(ErrorCode.ofNumber(code).orElse(ErrorCode.INTERNAL), detail, hint);
    }
}
