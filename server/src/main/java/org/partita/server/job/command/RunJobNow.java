package org.partita.server.job.command;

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
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.policy.PreemptMethod;
import org.partita.core.privacy.JobVisibility;
import org.partita.core.proposal.Preemption;
import org.partita.core.proposal.ProposalValidator;
import org.partita.core.rule.StartCheck;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.wire.FromSched;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Starts a job out of turn for qrun, on the nodes that its scheduler has chosen. Preemption victims that have to end do
 * so in the same transaction, so that no other job can take their resources.
 */
public record RunJobNow(AuthenticatedCaller caller, FromSched.Start start) implements StateCommand<Boolean> {
    /** Checks that the caller may run the job, before its scheduler is asked for a placement. */
    public record Precheck(Consumer<Job> onAccepted) implements JobControl.CustomOperation {
        @Override
        public boolean acceptsSubjobIds() {
            return true;
        }

        @Override
        public void apply(Transaction transaction, AuthenticatedCaller caller, Job job) {
            JobControl.requireRole(transaction.roleOf(caller), Role.OPERATOR);
            requireQueued(transaction.state(), job);
            onAccepted.accept(job);
        }
    }

    @Override
    public Boolean decide(Transaction transaction) {
        ClusterState state = transaction.state();
        Job job = state.jobOrSubjob(start.job()).orElseThrow(ErrorCode.BAD_STATE::refusal);
        requireQueued(state, job);
        Preemption preemption = new Preemption(state, schedOf(state, job), job, start.victims(), transaction.now());
        if (!preemption.isAllowed()) {
            throw noRoomRefusal(ReasonCode.WRONG_VICTIM.reason());
        }
        List<Change.OfJob> victimChanges = preemption.finalChanges();
        List<Job> started = state.whatIf(
                victimChanges,
                () -> planStart(transaction, job, start.nodes(), start.walltime(), StartCheck.Strictness.QRUN));

        for (int i = 0; i < victimChanges.size(); i++) {
            Job victim = state.job(victimChanges.get(i).id()).orElseThrow();
            String why = "preempted by " + JobVisibility.ofOwner(state, victim).nameOf(job);
            if (victimChanges.get(i) instanceof Change.PutJob suspended) {
                transaction.put(suspended.job().withComment(why), ChangeAction.SUSPENDED, caller.actor());
            } else if (victim.state() instanceof JobState.Exiting exiting
                    ? exiting.requeue()
                    : start.victims().get(i).eviction() == PreemptMethod.REQUEUE) {
                RunCompletion.requeueNow(transaction, victim, "requeued because it was " + why, caller.actor());
            } else {
                RunCompletion.delete(transaction, victim, caller.actor());
            }
        }
        // The array is read again, because preempting one of its other subjobs may have changed its record.
        storeStarted(
                transaction,
                caller,
                started.stream()
                        .map(each -> each.isArray()
                                ? state.job(each.id())
                                        .orElseThrow()
                                        .afterStartOf(JobIds.indexOf(job.id()), transaction.now())
                                : each)
                        .toList());
        return true;
    }

    public static Refusal noRoomRefusal(Reason reason) {
        return new Refusal(ErrorCode.NO_ROOM, reason.text(), null);
    }

    /**
     * Returns the job's scheduler. If that has yet to be started on demand, returns the default scheduler, whose
     * settings it will have.
     */
    public static Sched schedOf(ClusterState state, Job job) {
        return state.schedOf(state.queueOf(job))
                .or(() -> Optional.of(state.defaultSched())
                        .filter(model -> state.server().automationSettings().isAutoSchedEnabled()))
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

    static void storeStarted(Transaction transaction, AuthenticatedCaller caller, List<Job> started) {
        started.forEach(job -> transaction.put(job, StartJobs.actionFor(transaction, job), caller.actor()));
    }

    /** Checks the start, and returns the job as running on its nodes, along with its array if that changes too. */
    static List<Job> planStart(
            Transaction transaction,
            Job job,
            List<String> nodes,
            @Nullable Long walltime,
            StartCheck.Strictness strictness) {
        Sched sched = schedOf(transaction.state(), job);
        Job fitted = ProposalValidator.withChosenWalltime(job, walltime)
                .orElseThrow(() -> noRoomRefusal(ReasonCode.WRONG_WALLTIME.reason()));
        StartCheck.Result result = StartCheck.check(transaction.state(), fitted, nodes, transaction.now(), strictness);
        if (result instanceof StartCheck.Refused refused) {
            throw noRoomRefusal(refused.reason());
        }
        return ProposalValidator.jobsAfterStart(
                transaction.state(), fitted, ((StartCheck.Fits) result).placement(), sched, transaction.now());
    }
}
