package org.partita.sched.order;

import org.partita.core.job.Job;
import org.partita.sched.view.ArrayTurns;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Line;

/**
 * The first job of a line that a pass has yet to deal with, and the values by which it is ordered.
 *
 * @param ask its line's, unless a budget keeps it to some nodes
 * @param demoted whether a spent budget puts it behind all others
 * @param served when its queue last had a job started, under round_robin
 * @param spot its place among jobs of equal priority, under interleave_arrays
 * @param score its job_sort_formula
 * @param predicted the seconds that it is expected to run, under policy=responsive
 */
public record Turn(
        Line line,
        Job job,
        Ask ask,
        boolean demoted,
        Level level,
        long served,
        ArrayTurns.Spot spot,
        double score,
        long predicted) {
    public Turn at(Level other) {
        return new Turn(line, job, ask, demoted, other, served, spot, score, predicted);
    }

    public Turn asking(Job shorter, Ask narrower) {
        return new Turn(line, shorter, narrower, demoted, level, served, spot, score, predicted);
    }

    /** Whether it is a subjob that is as yet only an index of its array. */
    public boolean isUnborn() {
        return job.isSubjob() && line.first().isArray() && job.runCount() == 0;
    }
}
