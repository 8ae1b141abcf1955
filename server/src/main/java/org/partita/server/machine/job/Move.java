package org.partita.server.machine.job;

import java.util.List;
import java.util.Optional;
import org.partita.core.error.ErrorCode;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Step;

/** Moves a waiting job to another queue, by default the server's, which admits it as it would a new one and gives it its own defaults. */
public record Move(String queue) implements JobControl.OnJob {
    @Override
    public void apply(Step step, Caller caller, Job job) {
        Job moved = step.state().supposing(List.of(new Change.RemoveJob(job.id())), () -> rehearse(step, job));
        step.heap().requireRoom(moved);
        step.put(moved, Action.MOVED, caller.text());
    }

    /** The job as it would be there, in a state that does not count it. */
    Job rehearse(Step step, Job job) {
        if (!job.isPending() || (job.isArray() && job.hasStarted())) {
            throw ErrorCode.BAD_STATE.refusal();
        }
        return Admission.of(step.state(), job, step.now())
                .into(Optional.of(queue).filter(named -> !named.isEmpty()))
                .withComment(null);
    }
}
