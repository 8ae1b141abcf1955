package org.partita.server.job.command;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.partita.core.cluster.Queue;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;

/** Follows routing queues for one job, as far as it can go now. It does not change the state. */
public final class RoutingQueueResolver {

    /** The result of routing a job that was not refused. */
    sealed interface Result {}

    record Routed(Job job) implements Result {}

    /**
     * The job stays in its routing queue. Room for any one of the demands would let it move. If there are none, it
     * waits for a change to itself or to the queues.
     */
    record Blocked(String why, List<QueuedLimitDemand> demands) implements Result {}

    private static final String BEHIND_EARLIER_JOBS = "it goes on when the jobs before it have";

    private final ClusterState state;
    private final QueueAdmission admission;
    private final Set<String> tried = new HashSet<>();

    RoutingQueueResolver(ClusterState state, QueueAdmission admission) {
        this.state = state;
        this.admission = admission;
    }

    /** Retries a live job in a routing queue when its turn has come. Throws if every destination refuses it. */
    static Result retry(ClusterState state, Job job, long now) {
        return new RoutingQueueResolver(state, QueueAdmission.of(state, job, now)).route(job, true);
    }

    /** Explains why a job is still in a routing queue. */
    public static Reason reason(ClusterState state, Job job) {
        try {
            return new Reason.Unrouted(
                    job.queue(),
                    retry(state, job, job.queuedAt()) instanceof Blocked blocked ? blocked.why() : BEHIND_EARLIER_JOBS);
        } catch (Refusal refusal) {
            return new Reason.Unrouted(job.queue(), cause(refusal));
        }
    }

    /** Returns why a routing queue does not try any destination for a job. */
    static Optional<String> reasonNotToRoute(ClusterState state, Job job) {
        Queue router = state.queueOf(job);
        if (job.state() instanceof JobState.Held && !router.settings().isOn(Queue.ROUTE_HELD_JOBS)) {
            return Optional.of(Reason.forHeldJob(state, job).text() + ", and route_held_jobs is not set");
        }
        if (job.state() instanceof JobState.Waiting && !router.settings().isOn(Queue.ROUTE_WAITING_JOBS)) {
            return Optional.of(ReasonCode.START_TIME_AHEAD.text() + ", and route_waiting_jobs is not set");
        }
        return router.isStarted() ? Optional.empty() : Optional.of("the queue is not started");
    }

    /** Routes a job that has just entered a queue, and returns it in the queue where it stops. */
    Job routeOnArrival(Job job) {
        return state.queueOf(job).is(Queue.Type.ROUTE) && route(job, false) instanceof Routed routed
                ? routed.job()
                : job;
    }

    private Result route(Job job, boolean isItsTurn) {
        Queue router = state.queueOf(job);
        Optional<String> reasonNotToRoute = reasonNotToRoute(state, job);
        if (reasonNotToRoute.isPresent()) {
            return new Blocked(reasonNotToRoute.get(), List.of());
        }
        List<String> via =
                Stream.concat(job.via().stream(), Stream.of(router.name())).toList();
        tried.addAll(via);
        boolean othersGoFirst = !isItsTurn && state.queueTotals(router.name()).inState('Q') > 0;
        List<String> waitReasons = new ArrayList<>();
        List<QueuedLimitDemand> demands = new ArrayList<>();
        StringJoiner refusals = new StringJoiner("; ").setEmptyValue(router.name() + " leads only back to itself");
        for (String name : router.destinations(state.server())) {
            if (!tried.add(name)) {
                continue;
            }
            try {
                Job inDestination = admission.applyQueueRules(admission.requireQueue(name), via);
                QueuedLimitDemand demand = QueuedLimitDemand.inQueue(state, inDestination);
                Optional<Quota> full = demand.firstExceededLimit(state);
                if (!state.queueOf(inDestination).isEnabled()) {
                    waitReasons.add(name + " is not enabled");
                } else if (full.isPresent()) {
                    waitReasons.add(full.get().describe(state.quotas().inUse(full.get())));
                    demands.add(demand);
                } else if (othersGoFirst && !demand.needs().isEmpty()) {
                    return new Blocked(BEHIND_EARLIER_JOBS, List.of(demand));
                } else {
                    return new Routed(routeOnArrival(inDestination));
                }
            } catch (Refusal refusal) {
                refusals.add(name + ": " + cause(refusal));
            }
        }
        if (waitReasons.isEmpty()) {
            throw ErrorCode.ROUTE_REJECTED.because(refusals.toString());
        }
        return new Blocked(String.join("; ", waitReasons), demands);
    }

    private static String cause(Refusal refusal) {
        return Objects.requireNonNullElse(refusal.hint(), refusal.line());
    }
}
