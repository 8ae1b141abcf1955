package org.partita.core.state;

import java.util.Arrays;
import java.util.Collection;
import org.partita.core.job.Job;
import org.partita.core.value.Resources;

/** The unfinished jobs of a queue or of the server, and what the running ones hold. */
public final class Tally {
    private final int[] byLetter = new int['Z' - 'A' + 1];
    private Resources assigned = Resources.NONE;

    /** The sum of several tallies. */
    public static Tally of(Collection<Tally> parts) {
        Tally sum = new Tally();
        for (Tally part : parts) {
            Arrays.setAll(sum.byLetter, letter -> sum.byLetter[letter] + part.byLetter[letter]);
            sum.assigned = sum.assigned.plus(part.assigned);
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

    void count(Job job, int sign) {
        byLetter[job.state().letter() - 'A'] += sign;
        job.activeRun().ifPresent(run -> assigned = assigned.plus(run.held(run.pooled()), sign));
    }
}
