package org.partita.server.machine.job;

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
import org.partita.core.fit.Obstacle;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobState;
import org.partita.core.limit.Quota;
import org.partita.core.state.ClusterState;

/** Takes one job through routing queues, as far as it can go now. It changes nothing. */
public final class Routing {

    /** What becomes of a job in a routing queue that has not refused it. */
    sealed interface Onward {}

    record Moves(Job job) implements Onward {}

    /** Any of the openings would let it go on. Without one, it waits for a change to itself or to the queues. */
    record Stays(String why, List<Opening> openings) implements Onward {}

    private static final String IN_LINE = "it goes on when the jobs before it have";

    private final ClusterState state;
    private final Admission admission;
    private final Set<String> tried = new HashSet<>();

    Routing(ClusterState state, Admission admission) {
        this.state = state;
        this.admission = admission;
    }

    /** For a live job that is in a routing queue, and whose turn it is. Throws if every destination refuses it. */
    static Onward retry(ClusterState state, Job job, long now) {
        return new Routing(state, Admission.of(state, job, now)).onward(job, true);
    }

    /** Why a job is in a routing queue. */
    public static Reason reason(ClusterState state, Job job) {
        try {
            return new Reason.Unrouted(
                    job.queue(), retry(state, job, job.queuedAt()) instanceof Stays stays ? stays.why() : IN_LINE);
        } catch (Refusal refusal) {
            return new Reason.Unrouted(job.queue(), cause(refusal));
        }
    }

    /** What keeps a routing queue from trying any destination for a job. */
    static Optional<String> halt(ClusterState state, Job job) {
        Queue router = state.queueOf(job);
        if (job.state() instanceof JobState.Held
                && !router.settings().find(Queue.ROUTE_HELD_JOBS).orElse(false)) {
            return Optional.of(Reason.held(state, job).text() + ", and route_held_jobs is not set");
        }
        if (job.state() instanceof JobState.Waiting
                && !router.settings().find(Queue.ROUTE_WAITING_JOBS).orElse(false)) {
            return Optional.of(Obstacle.START_TIME_AHEAD.text() + ", and route_waiting_jobs is not set");
        }
        return router.isStarted() ? Optional.empty() : Optional.of("the queue is not started");
    }

    /** Where a job that has just entered a queue comes to rest. */
    Job arrive(Job job) {
        return state.queueOf(job).is(Queue.Type.ROUTE) && onward(job, false) instanceof Moves moves ? moves.job() : job;
    }

    private Onward onward(Job job, boolean inTurn) {
        Queue router = state.queueOf(job);
        Optional<String> halt = halt(state, job);
        if (halt.isPresent()) {
            return new Stays(halt.get(), List.of());
        }
        List<String> via =
                Stream.concat(job.via().stream(), Stream.of(router.name())).toList();
        tried.addAll(via);
        boolean othersGoFirst = !inTurn && state.queueTally(router.name()).inState('Q') > 0;
        List<String> waits = new ArrayList<>();
        List<Opening> openings = new ArrayList<>();
        StringJoiner refusals = new StringJoiner("; ").setEmptyValue(router.name() + " leads only back to itself");
        for (String name : router.destinations(state.server())) {
            if (!tried.add(name)) {
                continue;
            }
            try {
                Job there = admission.fit(admission.queue(name), via);
                Opening opening = Opening.inQueue(state, there);
                Optional<Quota> full = opening.lack(state);
                if (!state.queueOf(there).isEnabled()) {
                    waits.add(name + " is not enabled");
                } else if (full.isPresent()) {
                    waits.add(full.get().describe(state.quotas().inUse(full.get())));
                    openings.add(opening);
                } else if (othersGoFirst && !opening.needs().isEmpty()) {
                    return new Stays(IN_LINE, List.of(opening));
                } else {
                    return new Moves(arrive(there));
                }
            } catch (Refusal refusal) {
                refusals.add(name + ": " + cause(refusal));
            }
        }
        if (waits.isEmpty()) {
            throw ErrorCode.ROUTE_REJECTED.because(refusals.toString());
        }
        return new Stays(String.join("; ", waits), openings);
    }

    private static String cause(Refusal refusal) {
        return Objects.requireNonNullElse(refusal.hint(), refusal.line());
    }
}
