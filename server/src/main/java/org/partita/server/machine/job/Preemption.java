package org.partita.server.machine.job;

import java.util.List;
import org.partita.core.cluster.Sched;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Run;
import org.partita.core.policy.Eviction;
import org.partita.core.state.Change;
import org.partita.core.wire.FromSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Step;

/** The victims of one proposed start. */
record Preemption(Step step, Sched sched, Job preemptor, List<FromSched.Victim> victims) {
    boolean isAllowed() {
        return victims.stream().map(victim -> victim.run().job()).distinct().count() == victims.size()
                && victims.stream().allMatch(this::isAllowed);
    }

    /** How the victims will be once they have made room. */
    List<Change.OfJob> outcome() {
        return victims.stream()
                .<Change.OfJob>map(victim -> ends(victim)
                        ? new Change.RemoveJob(victim.run().job())
                        : new Change.PutJob(suspended(jobOf(victim))))
                .toList();
    }

    /** Returns whether the room is there now. While some victims have yet to end, the others may as well run on. */
    boolean makeRoom() {
        String actor = "sched " + sched.name();
        String why = "preempted by job "
                + JobIds.format(preemptor.id(), step.state().server().name());
        boolean atOnce = victims.stream().noneMatch(this::ends);
        for (FromSched.Victim victim : victims) {
            Job job = jobOf(victim);
            if (atOnce) {
                step.put(suspended(job).withComment(why), Action.SUSPENDED, actor);
            } else if (ends(victim) && job.state() instanceof JobState.Running running) {
                JobState exiting = new JobState.Exiting(
                        running.run(), "Scheduler@" + step.site().host(), victim.eviction() == Eviction.REQUEUE);
                step.put(job.in(exiting, step.now()).withComment(why), Action.STOPPING, actor);
            }
        }
        return atOnce;
    }

    private boolean isAllowed(FromSched.Victim victim) {
        return step.state()
                .job(victim.run().job())
                .filter(job -> job.runId().equals(victim.run()) && job.id() != preemptor.id())
                .filter(job -> job.state() instanceof JobState.Exiting
                        || (job.state().letter() == 'R'
                                && sched.serves(step.state().queueOf(job))
                                && (victim.eviction() != Eviction.REQUEUE
                                        || job.spec().rerunnable())))
                .isPresent();
    }

    private boolean ends(FromSched.Victim victim) {
        return victim.eviction() != Eviction.SUSPEND || jobOf(victim).state() instanceof JobState.Exiting;
    }

    private Job suspended(Job job) {
        Run run = job.activeRun().orElseThrow();
        return job.in(
                new JobState.Running(
                        run.suspended(step.now(), step.state().server().keptOnSuspend(run))),
                step.now());
    }

    private Job jobOf(FromSched.Victim victim) {
        return step.state().job(victim.run().job()).orElseThrow();
    }
}
