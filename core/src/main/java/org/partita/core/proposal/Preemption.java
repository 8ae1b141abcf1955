package org.partita.core.proposal;

import java.util.ArrayList;
import java.util.List;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.policy.Eviction;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;

/** The victims of one proposed start. */
public record Preemption(ClusterState state, Sched sched, Job preemptor, List<FromSched.Victim> victims, long now) {
    public boolean isAllowed() {
        return victims.stream().map(victim -> victim.run().job()).distinct().count() == victims.size()
                && victims.stream().allMatch(this::isAllowed);
    }

    /** How the victims will be once they have made room. */
    public List<Change.OfJob> outcome() {
        return victims.stream()
                .<Change.OfJob>map(victim -> ends(victim)
                        ? new Change.RemoveJob(victim.run().job())
                        : new Change.PutJob(suspended(jobOf(victim))))
                .toList();
    }

    /** Whether the room is there at once, since no victim has to end. */
    boolean isImmediate() {
        return victims.stream().noneMatch(this::ends);
    }

    /** The victims that change now. While some have yet to end, the others may as well run on. */
    List<Job> makingRoom(String by) {

        boolean immediate = isImmediate();
        List<Job> changed = new ArrayList<>();
        for (FromSched.Victim victim : victims) {
            Job job = jobOf(victim);
            String why = "preempted by " + JobVisibility.ofOwner(state, job).nameOf(preemptor);
            if (immediate) {
                changed.add(suspended(job).withComment(why));
            } else if (ends(victim)
                    && sched.serves(state.queueOf(job))
                    && job.state() instanceof JobState.Running running) {
                JobState exiting = new JobState.Exiting(running.run(), by, victim.eviction() == Eviction.REQUEUE);
                changed.add(job.in(exiting, now).withComment(why));
            }
        }
        return changed;
    }

    /** Whether it was suspended to make room, and so may be ended for what it has kept. */
    public static boolean isPreempted(Job job) {
        return job.isSuspended() && job.awaitsRoom() && job.waitPhase() == Run.Wait.NONE;
    }

    private boolean isAllowed(FromSched.Victim victim) {
        return state.job(victim.run().job())
                .filter(job -> job.runId().equals(victim.run()) && job.id() != preemptor.id())
                .filter(job -> job.state() instanceof JobState.Exiting || mayEvict(job, victim.eviction()))
                .isPresent();
    }

    /** Another scheduler's job can only be counted on as a guest, which leaves when it is recalled. */
    private boolean mayEvict(Job job, Eviction eviction) {
        if (!sched.serves(state.queueOf(job))) {
            return eviction == Eviction.REQUEUE
                    && !Recalls.nodesOwedTo(state, sched, job).isEmpty();
        }
        return (job.state().letter() == 'R' || (eviction != Eviction.SUSPEND && isPreempted(job)))
                && (state.reservations().ofQueue(job.queue()).isEmpty()
                        || (eviction == Eviction.SUSPEND && RunClaim.mayTakeRoomBack(state, preemptor, job)))
                && (eviction != Eviction.REQUEUE || job.spec().rerunnable())
                && (eviction != Eviction.SUSPEND
                        || job.activeRun().orElseThrow().placement().lenders().isEmpty());
    }

    private boolean ends(FromSched.Victim victim) {
        return victim.eviction() != Eviction.SUSPEND || jobOf(victim).state() instanceof JobState.Exiting;
    }

    private Job suspended(Job job) {
        Run run = job.activeRun().orElseThrow();
        return job.in(
                new JobState.Running(
                        run.suspendedFor(preemptor.id(), now, state.server().keptOnSuspend(run))),
                now);
    }

    private Job jobOf(FromSched.Victim victim) {
        return state.job(victim.run().job()).orElseThrow();
    }
}
