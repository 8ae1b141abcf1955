package org.partita.sched.order;

import org.partita.core.job.Job;
import org.partita.sched.view.Ask;
import org.partita.sched.view.Line;

/**
 * The first job of a line that a pass has yet to deal with, and the values by which it is ordered.
 *
 * @param served when its queue last had a job started, under round_robin
 * @param score its job_sort_formula
 * @param predicted the seconds that it is expected to run, under policy=responsive
 */
public record Turn(Line line, Job job, Level level, long served, double score, long predicted) {
    public Ask ask() {
        return line.ask();
    }
}
