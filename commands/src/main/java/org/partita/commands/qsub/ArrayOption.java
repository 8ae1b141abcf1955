package org.partita.commands.qsub;

import org.partita.commands.client.Client;
import org.partita.commands.client.Request;
import org.partita.commands.command.Failure;
import org.partita.commands.syntax.UsageError;
import org.partita.core.api.Api;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;

/** The value of -J. */
final class ArrayOption {
    private static final String FAILED = "failed:";

    private ArrayOption() {}

    static void apply(Draft draft, String text) {
        String[] parts = text.strip().split("%", 2);
        if (parts[0].matches("\\d+")) {
            throw ErrorCode.BAD_VALUE.because(
                    "write 1-" + parts[0] + " for that many subjobs, or " + parts[0] + "-" + parts[0] + " for one");
        }
        boolean again = parts[0].regionMatches(true, 0, FAILED, 0, FAILED.length());
        draft.set(
                JobAttributes.ARRAY_INDICES,
                again ? failedIn(draft.server(), parts[0].substring(FAILED.length())) : parts[0]);
        if (parts.length > 1) {
            limit(draft, parts[1]);
        }
    }

    static void limit(Draft draft, String most) {
        if (draft.attributes.containsKey(JobAttributes.MAX_RUN_SUBJOBS.name())) {
            throw new UsageError("multiple max_run_subjobs values found");
        }
        draft.set(JobAttributes.MAX_RUN_SUBJOBS, most);
    }

    private static String failedIn(Client server, String array) {
        if (JobIds.number(array).isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("'" + array + "' is not a job id");
        }
        String indices = server.json(Request.get(Request.member(Api.JOBS, array) + Api.FAILED_INDICES))
                .required("indices")
                .asText();
        if (indices.isEmpty()) {
            throw new Failure(1, "no subjob of " + array + " has failed");
        }
        return indices;
    }
}
