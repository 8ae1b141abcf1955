package org.partita.server.machine.job;

import java.util.Optional;
import org.partita.core.job.Holds;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * Takes a job whose data is at fault off its nodes and gives it a system hold, so that it costs only itself. For a subjob that has
 * yet to start, its array is held. Replies whether there was such a job.
 */
public record SetAside(long id, String why) implements Command<Boolean> {
    private static final String PREFIX = "set aside because ";

    @Override
    public Boolean decide(Step step) {
        Optional<Job> found = step.state()
                .jobOrSubjob(id)
                .flatMap(named -> step.state().job(id).or(() -> step.state().job(JobIds.numberOf(id))));
        found.ifPresent(job -> {
            if (job.activeRun().isEmpty()) {
                step.put(marked(job, why, step.now()), Action.HELD, Entry.SERVER);
            } else if (job.isDeleted()) {
                Endings.delete(step, job, job.deletedBy().orElseThrow());
            } else {
                Endings.requeueNow(step, marked(job, why, step.now()), PREFIX + why, Entry.SERVER);
            }
        });
        return found.isPresent();
    }

    /** With the hold and the comment by which {@link #isMarked} knows it, also after a restart. */
    public static Job marked(Job job, String why, long now) {
        return job.withHolds(job.holds().plus(Holds.SYSTEM), now).withComment(PREFIX + why);
    }

    public static boolean isMarked(Job job) {
        return job.comment() != null
                && job.comment().startsWith(PREFIX)
                && job.outcome().isEmpty();
    }
}
