package org.partita.server.machine.job;

import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Role;
import org.partita.core.cluster.Queue;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.fit.StartCheck;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.policy.Eviction;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.proposal.Judge;
import org.partita.core.proposal.Preemption;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.machine.Action;
import org.partita.server.machine.Caller;
import org.partita.server.machine.Command;
import org.partita.server.machine.Step;

/**
 * Starts a job out of turn, where its scheduler has found room. Victims that have to end do so in this same step, so that
 * nothing else can take their place.
 */
public record RunNow(Caller caller, FromSched.Start start) implements Command<Boolean> {
    /** Checks that a job may be run, before its scheduler is asked where. */
    public record Wanted(Consumer<Job> passed) implements JobControl.OnJob {
        @Override
        public boolean takesSubjobs() {
            return true;
        }

        @Override
        public void apply(Step step, Caller caller, Job job) {
            JobControl.require(step.role(caller), Role.OPERATOR);
            requireQueued(step.state(), job);
            passed.accept(job);
        }
    }

    @Override
    public Boolean decide(Step step) {
        ClusterState state = step.state();
        Job job = state.jobOrSubjob(start.job()).orElseThrow(ErrorCode.BAD_STATE::refusal);
        requireQueued(state, job);
        Preemption preemption = new Preemption(state, schedOf(state, job), job, start.victims(), step.now());
        if (!preemption.isAllowed()) {
            throw noRoom(Obstacle.WRONG_VICTIM.reason());
        }
        List<Change.OfJob> room = preemption.outcome();
        List<Job> started = state.supposing(
                room, () -> started(step, job, start.nodes(), start.walltime(), StartCheck.Rigour.OUT_OF_TURN));

        for (int i = 0; i < room.size(); i++) {
            Job victim = state.job(room.get(i).id()).orElseThrow();
            String why = "preempted by " + JobVisibility.ofOwner(state, victim).nameOf(job);
            if (room.get(i) instanceof Change.PutJob suspended) {
                step.put(suspended.job().withComment(why), Action.SUSPENDED, caller.text());
            } else if (victim.state() instanceof JobState.Exiting exiting
                    ? exiting.requeue()
                    : start.victims().get(i).eviction() == Eviction.REQUEUE) {
                Endings.requeueNow(step, victim, "requeued because it was " + why, caller.text());
            } else {
                Endings.delete(step, victim, caller.text());
            }
        }
        // A victim of the same array may have changed that array's record meanwhile.
        put(
                step,
                caller,
                started.stream()
                        .map(each -> each.isArray()
                                ? state.job(each.id()).orElseThrow().afterStartOf(JobIds.indexOf(job.id()), step.now())
                                : each)
                        .toList());
        return true;
    }

    public static Refusal noRoom(Reason reason) {
        return new Refusal(ErrorCode.NO_ROOM, reason.text(), null);
    }

    /** The scheduler that answers for a job, or that will once it is started on demand. */
    public static Sched schedOf(ClusterState state, Job job) {
        return state.schedOf(state.queueOf(job))
                .or(() -> Optional.of(state.defaultSched())
                        .filter(model -> state.server().automation().startsSchedulers()))
                .orElseThrow(() -> ErrorCode.NO_SCHEDULER.because(
                        "partition " + state.queueOf(job).partition() + " has none"));
    }

    static void requireQueued(ClusterState state, Job job) {
        if (job.isArray()) {
            throw ErrorCode.INVALID_REQUEST.because("name subjobs of an array, as in " + job.id() + "["
                    + Objects.requireNonNull(job.array()).submitted().first() + "]");
        }
        if (state.queueOf(job).is(Queue.Type.ROUTE)) {
            throw ErrorCode.BAD_STATE.because("it is in routing queue " + job.queue());
        }
        if (!(job.state() instanceof JobState.Queued)) {
            throw ErrorCode.BAD_STATE.refusal();
        }
    }

    static void put(Step step, Caller caller, List<Job> started) {
        started.forEach(job -> step.put(job, StartJobs.actionOn(step, job), caller.text()));
    }

    /** The job on its nodes, and its array if that changes too. */
    static List<Job> started(
            Step step, Job job, List<String> nodes, @Nullable Long walltime, StartCheck.Rigour rigour) {
        Sched sched = schedOf(step.state(), job);
        Job fitted = Judge.fitted(job, walltime).orElseThrow(() -> noRoom(Obstacle.WRONG_WALLTIME.reason()));
        StartCheck.Result result = StartCheck.check(step.state(), fitted, nodes, step.now(), rigour);
        if (result instanceof StartCheck.Refused refused) {
            throw noRoom(refused.reason());
        }
        return new Judge(step.state(), sched.name(), step.site().host(), node -> false, step.now())
                .starting(fitted, ((StartCheck.Fits) result).placement(), sched);
    }
}
