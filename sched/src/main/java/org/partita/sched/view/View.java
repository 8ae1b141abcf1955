package org.partita.sched.view;

import java.time.ZoneId;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Sched;
import org.partita.core.fit.RunClaim;
import org.partita.core.job.Job;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.sched.policy.Almanac;
import org.partita.sched.policy.Policy;
import org.partita.sched.timeline.Outline;
import org.partita.sched.timeline.Timeline;

/**
 * What one scheduler knows. A change to a job or to a node's state updates the indexes in place; a change to the
 * configuration drops them, and the next pass builds them again. It belongs to one thread.
 */
public final class View {
    /** What is worked out from the configuration. */
    private record Setup(Almanac almanac, boolean prime, Policy policy, Timeline timeline) {}

    /** How many demands and limits of jobs that have gone may be kept for their like to come. */
    private static final int SPARES = 1000;

    private static final int MOST_ALLOWANCES_A_JOB = 16;

    private final String schedName;
    private final ZoneId zone;
    private final ClusterState state = new ClusterState();
    private final Backlog backlog = new Backlog();
    private final Map<String, Long> lastServed = new HashMap<>();
    private final ArrayTurns arrayTurns = new ArrayTurns();
    private final Set<String> offers = new HashSet<>();
    private long starts;
    private @Nullable Setup setup;
    private @Nullable Asks asks;

    /** Takes the zone in which prime time and dedicated time are read. */
    public View(String schedName, ZoneId zone) {
        this.schedName = schedName;
        this.zone = zone;
    }

    /** For reading only: every change goes through {@link #apply}. */
    public ClusterState state() {
        return state;
    }

    public Optional<Sched> sched() {
        return state.sched(schedName);
    }

    public void apply(Change change) {
        if (change instanceof Change.PutJob put
                && put.job().activeRun().isPresent()
                && state.jobOrSubjob(put.id()).filter(Job::isPending).isPresent()) {
            lastServed.put(put.job().queue(), ++starts);
            arrayTurns.started(put.job(), state);
        }
        if (change instanceof Change.OfJob ofJob) {
            state.job(ofJob.id()).ifPresent(backlog::untrack);
        }
        state.apply(change);
        if (change instanceof Change.OfJob ofJob) {
            retrack(ofJob.id());
            if (state.job(ofJob.id()).isEmpty()) {
                arrayTurns.forget(ofJob.id());
            }
        } else if (!(change instanceof Change.OfBooks) && !followsInPlace(change)) {
            setup = null;
            lastServed.keySet().removeIf(queue -> state.queue(queue).isEmpty());
        }
    }

    public ZoneId zone() {
        return zone;
    }

    /** Takes in whether a node of another partition is on offer. */
    public void offer(String node, boolean isOffered) {
        if (isOffered) {
            offers.add(node);
        } else {
            offers.remove(node);
        }
        if (setup != null) {
            setup.timeline().fleet().followOffer(node, isOffered);
        }
    }

    public Board board(long now) {
        Sched sched = sched().orElseThrow();
        if (setup == null
                || setup.prime() != setup.almanac().isPrime(now)
                || setup.timeline().allowancesKept()
                        > (long) MOST_ALLOWANCES_A_JOB * state.jobs().size() + SPARES) {
            setup = setUp(sched, now);
            asks = null;
        }
        if (asks == null || asks.demandsKept() > 2L * backlog.lines().size() + SPARES) {
            asks = new Asks(state, sched, setup.policy(), setup.almanac(), setup.timeline());
            backlog.lines().forEach(Line::forgetAsk);
        }
        Timeline timeline = setup.timeline();
        timeline.advanceTo(now);
        Function<Job, Optional<Ask>> askOf = asks::of;
        return new Board(
                state,
                sched,
                setup.policy(),
                timeline,
                asks,
                backlog.lines().stream().filter(line -> line.prepare(askOf)).toList(),
                Collections.unmodifiableMap(lastServed),
                arrayTurns,
                now,
                Math.min(Math.min(setup.almanac().nextChange(now), timeline.nextSoftEnd()), nextTakingBack(now)));
    }

    private long nextTakingBack(long now) {
        return state.serverTally().inState('S') == 0
                ? Long.MAX_VALUE
                : backlog.lines().stream()
                        .map(Line::first)
                        .filter(Job::isSuspended)
                        .mapToLong(RunClaim::takesRoomBackAt)
                        .filter(time -> time > now)
                        .reduce(Long.MAX_VALUE, Math::min);
    }

    private Setup setUp(Sched sched, long now) {
        Almanac almanac = new Almanac(sched.settings(), zone);
        Policy policy = Policy.of(state.server(), sched, almanac.isPrime(now));
        Timeline timeline = new Timeline(state, Outline.forJobs(state, sched, policy.nodeKeys()), now);
        offers.forEach(node -> timeline.fleet().followOffer(node, true));
        return new Setup(almanac, almanac.isPrime(now), policy, timeline);
    }

    private boolean followsInPlace(Change change) {
        return setup != null
                && change instanceof Change.Put put
                && put.object() instanceof Node node
                && setup.timeline().fleet().follow(node);
    }

    private void retrack(long id) {

        state.job(id).ifPresent(backlog::track);
        if (setup != null) {
            setup.timeline().untrack(id);
            state.job(id).ifPresent(setup.timeline()::track);
        }
    }
}
