package org.partita.core.state;

import java.util.Arrays;
import java.util.Collection;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.Resources;

/** Counts the unfinished jobs of a queue or of the server, and the resources assigned to the running ones. */
public final class JobTotals {
    private final int[] byLetter = new int['Z' - 'A' + 1];
    private Resources assigned = Resources.NONE;
    private long cpusRequested;
    private int queued;
    private int pending;

    public static JobTotals sum(Collection<JobTotals> parts) {
        JobTotals sum = new JobTotals();
        for (JobTotals part : parts) {
            Arrays.setAll(sum.byLetter, letter -> sum.byLetter[letter] + part.byLetter[letter]);
            sum.assigned = sum.assigned.plus(part.assigned);
            sum.cpusRequested += part.cpusRequested;
            sum.queued += part.queued;
            sum.pending += part.pending;
        }
        return sum;
    }

    public int total() {
        return Arrays.stream(byLetter).sum();
    }

    public int inState(char letter) {
        return byLetter[letter - 'A'];
    }

    /** The number of jobs that could start, including arrays that show B but still have queued subjobs. */
    public int queued() {
        return queued;
    }

    /** The number of jobs that are queued, held or waiting for their start time. */
    public int pending() {
        return pending;
    }

    public Resources assigned() {
        return assigned;
    }

    /** The CPUs that the queued and the running jobs request together. */
    public long cpusRequested() {
        return cpusRequested;
    }

    void count(Job job, int sign) {
        if (job.needsScheduling() || job.activeRun().isPresent()) {
            cpusRequested += sign
                    * (long) job.instanceCount()
                    * Math.min(Integer.MAX_VALUE, job.request().resources().amount(BuiltInResources.NCPUS));
        }
        queued += job.state() instanceof JobState.Queued ? sign : 0;
        pending += job.isPending() ? sign : 0;
        byLetter[job.stateLetter() - 'A'] += sign;
        job.activeRun().ifPresent(run -> assigned = assigned.plus(run.retained(run.pooled()), sign));
    }
}
