package org.partita.core.wire;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;

/**
 * All that a mom needs to run a job.
 *
 * @param jobId the full id, such as 12.server
 * @param chunk the number of this mom's first chunk; the mom of chunk 0 runs the script
 * @param killDelaySeconds the time from SIGTERM to SIGKILL when the run is ended early
 * @param appends whether an earlier run may have written to the output files
 * @param outputGroup absent only for a mom that is too old to know of it
 */
public record Launch(
        RunId run,
        String jobId,
        String queue,
        JobSpec spec,
        Placement placement,
        int chunk,
        long killDelaySeconds,
        boolean appends,
        @Nullable OutputGroup outputGroup,
        JobInput input,
        Script script) {
    public Launch {
        // Charges are no concern of a mom's, and one of an earlier release would refuse them as unknown fields.
        placement = new Placement(placement.parts());
    }

    public Launch with(Map<String, String> variables) {
        JobInput changed = new JobInput(variables, input.command(), input.submitArguments());
        return new Launch(
                run, jobId, queue, spec, placement, chunk, killDelaySeconds, appends, outputGroup, changed, script);
    }

    /** A sister only holds the job's place, for the tasks that it starts there. */
    public boolean isSister() {
        return chunk > 0;
    }
}
