package org.partita.server.machine.job;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.partita.core.error.ErrorCode;
import org.partita.core.fit.Obstacle;
import org.partita.core.job.Job;
import org.partita.core.proposal.Judge;
import org.partita.core.proposal.Ruling;
import org.partita.core.state.HeapQuota;
import org.partita.core.wire.FromSched;
import org.partita.core.wire.ToSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/**
 * Rules on a scheduler's proposal, and replies with the starts that it refuses.
 *
 * @param isOffered whether a node may be borrowed now
 */
public record StartJobs(String sched, List<FromSched.Start> starts, Predicate<String> isOffered)
        implements Command<List<ToSched.Refused>> {
    @Override
    public List<ToSched.Refused> decide(Step step) {
        if (starts.size() > FromSched.Proposal.MOST_STARTS) {
            throw ErrorCode.TOO_LARGE.about("starts in a proposal may be at most " + FromSched.Proposal.MOST_STARTS);
        }
        KeepRunClaims.resumeAheadOf(step, sched, starts);
        Judge judge = new Judge(step.state(), sched, step.site().host(), isOffered, step.now());
        HeapQuota heap = step.heap();
        List<ToSched.Refused> refused = new ArrayList<>();
        for (FromSched.Start start : starts) {
            Ruling ruling = step.state()
                            .jobOrSubjob(start.job())
                            .map(heap::hasRoomToStart)
                            .orElse(true)
                    ? judge.ruleOn(start)
                    : new Ruling.Refused(Obstacle.HEAP_FULL.reason());
            if (ruling instanceof Ruling.Granted granted) {
                granted.jobs().forEach(job -> step.put(job, actionOn(step, job), "sched " + sched));
            } else if (ruling instanceof Ruling.Refused refusal) {
                refused.add(new ToSched.Refused(start.job(), refusal.reason()));
            }
        }
        return refused;
    }

    static Action actionOn(Step step, Job after) {
        if (after.isArray()) {
            return step.state().job(after.id()).orElseThrow().hasStarted() ? Action.ADVANCED : Action.STARTED;
        }
        return switch (after.state().letter()) {
            case 'S' -> Action.SUSPENDED;
            case 'E' -> Action.STOPPING;
            default -> step.state().jobOrSubjob(after.id()).orElseThrow().isPending() ? Action.STARTED : Action.RESUMED;
        };
    }
}
