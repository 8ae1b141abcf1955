package org.partita.core.qsub;

import java.util.Optional;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.syntax.UsageError;

/** Parses the value of qsub -J. */
final class ArrayOption {
    private static final String FAILED_PREFIX = "failed:";

    private ArrayOption() {}

    static void apply(SubmissionDraft draft, String text) {
        String[] parts = text.strip().split("%", 2);
        if (parts[0].matches("\\d+")) {
            throw ErrorCode.BAD_VALUE.because(
                    "write 1-" + parts[0] + " for that many subjobs, or " + parts[0] + "-" + parts[0] + " for one");
        }
        Optional<String> arrayId = arrayToRetry(parts[0]);
        if (arrayId.isEmpty()) {
            draft.set(JobAttributes.ARRAY_INDICES, parts[0]);
        } else if (JobIds.parse(arrayId.get()).isEmpty()) {
            throw ErrorCode.BAD_VALUE.because("'" + arrayId.get() + "' is not a job id");
        } else {
            draft.setUnchecked(JobAttributes.ARRAY_INDICES, parts[0]);
        }
        draft.dropMaxRunGivenWithIndices();
        draft.isTorqueArray = false;
        if (parts.length > 1) {
            refuseIfGivenTwice(draft.has(JobAttributes.MAX_RUN_SUBJOBS));
            draft.set(JobAttributes.MAX_RUN_SUBJOBS, parts[1]);
            draft.maxRunCameWithIndices = true;
        }
    }

    static void setMaxRunSubjobs(SubmissionDraft draft, String max) {
        refuseIfGivenTwice(draft.maxRunCameWithIndices);
        draft.set(JobAttributes.MAX_RUN_SUBJOBS, max);
    }

    private static void refuseIfGivenTwice(boolean givenBothWays) {
        if (givenBothWays) {
            throw new UsageError("multiple max_run_subjobs values found");
        }
    }

    static Optional<String> arrayToRetry(String indices) {
        return indices.regionMatches(true, 0, FAILED_PREFIX, 0, FAILED_PREFIX.length())
                ? Optional.of(indices.substring(FAILED_PREFIX.length()))
                : Optional.empty();
    }
}
