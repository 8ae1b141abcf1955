package org.partita.core.state;

import java.util.Arrays;
import java.util.Collection;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;

/** The unfinished jobs of a queue or of the server, and what the running ones hold. */
public final class Tally {
    private final int[] byLetter = new int['Z' - 'A' + 1];
    private Resources assigned = Resources.NONE;
    private long cpusWanted;
    private int queued;
    private int pending;

    /** The sum of several tallies. */
    public static Tally of(Collection<Tally> parts) {
        Tally sum = new Tally();
        for (Tally part : parts) {
            Arrays.setAll(sum.byLetter, letter -> sum.byLetter[letter] + part.byLetter[letter]);
            sum.assigned = sum.assigned.plus(part.assigned);
            sum.cpusWanted += part.cpusWanted;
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

    /** The jobs that could start, with the arrays that show B for that reason. */
    public int queued() {
        return queued;
    }

    /** Those, and the ones that are held or wait for their time. */
    public int pending() {
        return pending;
    }

    public Resources assigned() {
        return assigned;
    }

    /** What the queued and the running jobs ask for together. */
    public long cpusWanted() {
        return cpusWanted;
    }

    void count(Job job, int sign) {
        if (job.awaitsRoom() || job.activeRun().isPresent()) {
            cpusWanted += sign
                    * (long) job.copies()
                    * Math.min(Integer.MAX_VALUE, job.request().resources().amount(BuiltIn.NCPUS));
        }
        queued += job.state() instanceof JobState.Queued ? sign : 0;
        pending += job.isPending() ? sign : 0;
        byLetter[job.letter() - 'A'] += sign;
        job.activeRun().ifPresent(run -> assigned = assigned.plus(run.held(run.pooled()), sign));
    }
}
