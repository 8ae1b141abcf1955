package org.partita.core.state;

import java.util.Arrays;
import java.util.Collection;
import org.partita.core.job.Job;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;

/** The unfinished jobs of a queue or of the server, and what the running ones hold. */
public final class Tally {
    private final int[] byLetter = new int['Z' - 'A' + 1];
    private Resources assigned = Resources.NONE;
    private long cpusWanted;

    /** The sum of several tallies. */
    public static Tally of(Collection<Tally> parts) {
        Tally sum = new Tally();
        for (Tally part : parts) {
            Arrays.setAll(sum.byLetter, letter -> sum.byLetter[letter] + part.byLetter[letter]);
            sum.assigned = sum.assigned.plus(part.assigned);
            sum.cpusWanted += part.cpusWanted;
        }
        return sum;
    }

    public int total() {
        return Arrays.stream(byLetter).sum();
    }

    public int inState(char letter) {
        return byLetter[letter - 'A'];
    }

    public Resources assigned() {
        return assigned;
    }

    /** What the queued and the running jobs ask for together. */
    public long cpusWanted() {
        return cpusWanted;
    }

    void count(Job job, int sign) {
        if (job.awaitsRoom() || !job.isPending()) {
            cpusWanted +=
                    sign * Math.min(Integer.MAX_VALUE, job.request().resources().amount(BuiltIn.NCPUS));
        }
        byLetter[job.state().letter() - 'A'] += sign;
        job.activeRun().ifPresent(run -> assigned = assigned.plus(run.held(run.pooled()), sign));
    }
}
