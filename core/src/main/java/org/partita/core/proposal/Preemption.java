package org.partita.core.proposal;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;

/** Validates and applies the preemption of the victims of one proposed start. */
public record Preemption(ClusterState state, Sched sched, Job preemptor, List<FromSched.Victim> victims, long now) {
    public boolean isAllowed() {
        return victims.stream().map(victim -> victim.run().job()).distinct().count() == victims.size()
                && victims.stream().allMatch(this::isAllowed);
    }

    /** The changes that show the victims as they will be once they have made room. */
    public List<Change.OfJob> finalChanges() {
        return victims.stream()
                .<Change.OfJob>map(victim -> mustEnd(victim)
                        ? new Change.RemoveJob(victim.run().job())
                        : new Change.PutJob(suspended(jobOf(victim))))
                .toList();
    }

    /** Whether the resources are free at once, because no victim has to end. */
    boolean isImmediate() {
        return victims.stream().noneMatch(this::mustEnd);
    }

    /** Returns the victims that change now. While some have yet to end, those that are to be suspended keep running. */
    List<Job> preemptVictims(String by) {
        boolean immediate = isImmediate();
        List<Job> changed = new ArrayList<>();
        for (FromSched.Victim victim : victims) {
            Job job = jobOf(victim);
            String why = "preempted by " + JobVisibility.ofOwner(state, job).nameOf(preemptor);
            if (immediate) {
                changed.add(suspended(job).withComment(why));
            } else if (mustEnd(victim)
                    && sched.serves(state.queueOf(job))
                    && job.state() instanceof JobState.Running running) {
                JobState exiting = new JobState.Exiting(running.run(), by, victim.eviction() == PreemptMethod.REQUEUE);
                changed.add(job.withState(exiting, now).withComment(why));
            }
        }
        return changed;
    }

    /** Whether a job was suspended by preemption, so that it may be requeued or deleted to free what it has kept. */
    public static boolean isPreempted(Job job) {
        return job.isSuspended() && job.needsScheduling() && job.waitPhase() == Run.WaitPhase.NONE;
    }

    private boolean isAllowed(FromSched.Victim victim) {
        return state.job(victim.run().job())
                .filter(job -> job.runId().equals(victim.run()) && job.id() != preemptor.id())
                .filter(job -> job.state() instanceof JobState.Exiting || canPreempt(job, victim.eviction()))
                .isPresent();
    }

    /** Another scheduler's job can be a victim only if it is a guest, which leaves when it is recalled. */
    private boolean canPreempt(Job job, PreemptMethod preemptMethod) {
        if (!sched.serves(state.queueOf(job))) {
            return preemptMethod == PreemptMethod.REQUEUE
                    && !GuestRecalls.nodesBorrowedFrom(state, sched, job).isEmpty();
        }
        return (job.state().letter() == 'R' || (preemptMethod != PreemptMethod.SUSPEND && isPreempted(job)))
                && (state.reservations().ofQueue(job.queue()).isEmpty()
                        || (preemptMethod == PreemptMethod.SUSPEND && RunClaim.canReclaimFrom(state, preemptor, job)))
                && (preemptMethod != PreemptMethod.REQUEUE || job.spec().rerunnable())
                && (preemptMethod != PreemptMethod.SUSPEND
                        || job.activeRun().orElseThrow().placement().lenders().isEmpty());
    }

    private boolean mustEnd(FromSched.Victim victim) {
        return victim.eviction() != PreemptMethod.SUSPEND || jobOf(victim).state() instanceof JobState.Exiting;
    }

    private Job suspended(Job job) {
        Run run = job.activeRun().orElseThrow();
        return job.withState(
                new JobState.Running(
                        run.suspendedFor(preemptor.id(), now, state.server().keptOnSuspend(run))),
                now);
    }

    private Job jobOf(FromSched.Victim victim) {
        return state.job(victim.run().job()).orElseThrow();
    }
}
