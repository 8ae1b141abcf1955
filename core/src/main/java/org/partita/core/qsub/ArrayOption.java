package org.partita.core.qsub;

import java.util.Optional;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.syntax.UsageError;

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
        Optional<String> repeated = repeated(parts[0]);
        if (repeated.isEmpty()) {
            draft.set(JobAttributes.ARRAY_INDICES, parts[0]);
        } else if (JobIds.number(repeated.get()).isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("'" + repeated.get() + "' is not a job id");
        } else {
            draft.setUnchecked(JobAttributes.ARRAY_INDICES, parts[0]);
        }
        draft.dropCapOfIndices();
        draft.numbersOutput = false;
        if (parts.length > 1) {
            refuseIf(draft.has(JobAttributes.MAX_RUN_SUBJOBS));
            draft.set(JobAttributes.MAX_RUN_SUBJOBS, parts[1]);
            draft.capIsOfIndices = true;
        }
    }

    static void limit(Draft draft, String most) {
        refuseIf(draft.capIsOfIndices);
        draft.set(JobAttributes.MAX_RUN_SUBJOBS, most);
    }

    private static void refuseIf(boolean givenBothWays) {
        if (givenBothWays) {
            throw new UsageError("multiple max_run_subjobs values found");
        }
    }

    static Optional<String> repeated(String indices) {
        return indices.regionMatches(true, 0, FAILED, 0, FAILED.length())
                ? Optional.of(indices.substring(FAILED.length()))
                : Optional.empty();
    }
}
