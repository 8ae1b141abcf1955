package org.partita.core.wire;

import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.JobInput;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Placement;
import org.partita.core.job.RunId;
import org.partita.core.job.Script;

/**
 * Everything that a mom needs to run a job.
 *
 * @param jobId the full id, such as 12.server
 * @param chunk the number of this mom's first chunk; the mom of chunk 0 runs the script
 * @param killDelaySeconds the time from SIGTERM to SIGKILL when the run is ended early
 * @param appends whether an earlier run may have written to the output files
 * @param outputGroup absent only for a mom that is too old to support it
 */
public record LaunchSpec(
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
    public LaunchSpec {
        // Drop the charges. A mom does not need them, and a mom of an earlier release would refuse them as unknown
        // fields.
        placement = new Placement(placement.parts());
    }

    public LaunchSpec withVariables(Map<String, String> variables) {
        JobInput changed = new JobInput(variables, input.command(), input.submitArguments());
        return new LaunchSpec(
                run, jobId, queue, spec, placement, chunk, killDelaySeconds, appends, outputGroup, changed, script);
    }

    /**
     * Returns whether this mom is a sister, which runs no script and only keeps the job's resources for the tasks that
     * the job starts there.
     */
    public boolean isSister() {
        return chunk > 0;
    }
}
