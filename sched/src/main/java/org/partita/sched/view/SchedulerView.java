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
import org.partita.core.state.MutableClusterState;
import org.partita.sched.policy.PrimeTimeCalendar;
import org.partita.sched.policy.SchedulingPolicy;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.TimelineOptions;

/**
 * One scheduler's copy of the cluster state. A change to a job or to a node's state updates the indexes in place. A
 * change to the configuration drops them, and the next pass rebuilds them. Only one thread may use it.
 */
public final class SchedulerView {
    /** Everything that is derived from the configuration. */
    private record Indexes(PrimeTimeCalendar calendar, boolean prime, SchedulingPolicy policy, Timeline timeline) {}

    /** How many cached demands and limits of departed jobs may be kept for reuse by similar jobs. */
    private static final int MAX_STALE_CACHE_ENTRIES = 1000;

    private static final int MAX_LIMITS_PER_JOB = 16;

    private final String schedName;
    private final ZoneId zone;
    private final MutableClusterState state = new MutableClusterState();
    private final WaitingJobIndex waitingJobs = new WaitingJobIndex();
    private final Map<String, Long> lastStartByQueue = new HashMap<>();
    private final ArrayInterleaving arrayInterleaving = new ArrayInterleaving();
    private final Set<String> offers = new HashSet<>();
    private long startSequence;
    private @Nullable Indexes indexes;
    private @Nullable RequirementsResolver resolver;

    /** Takes the time zone in which prime time and dedicated time are interpreted. */
    public SchedulerView(String schedName, ZoneId zone) {
        this.schedName = schedName;
        this.zone = zone;
    }

    /** Returns the state for reading only. Every change must go through {@link #apply}. */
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
            lastStartByQueue.put(put.job().queue(), ++startSequence);
            arrayInterleaving.recordStart(put.job(), state);
        }
        if (change instanceof Change.OfJob ofJob) {
            state.job(ofJob.id()).ifPresent(waitingJobs::untrack);
        }
        state.apply(change);
        if (change instanceof Change.OfJob ofJob) {
            retrack(ofJob.id());
            if (state.job(ofJob.id()).isEmpty()) {
                arrayInterleaving.forget(ofJob.id());
            }
        } else if (!(change instanceof Change.OfUsage) && !tryUpdateInPlace(change)) {
            indexes = null;
            lastStartByQueue.keySet().removeIf(queue -> state.queue(queue).isEmpty());
        }
    }

    public ZoneId zone() {
        return zone;
    }

    /** Records whether a node of another partition is on offer. */
    public void setOffered(String node, boolean isOffered) {
        if (isOffered) {
            offers.add(node);
        } else {
            offers.remove(node);
        }
        if (indexes != null) {
            indexes.timeline().nodeIndex().updateOffer(node, isOffered);
        }
    }

    public PassContext passContext(long now) {
        Sched sched = sched().orElseThrow();
        if (indexes == null
                || indexes.prime() != indexes.calendar().isPrime(now)
                || indexes.timeline().cachedLimitCount()
                        > (long) MAX_LIMITS_PER_JOB * state.jobs().size() + MAX_STALE_CACHE_ENTRIES) {
            indexes = buildIndexes(sched, now);
            resolver = null;
        }
        if (resolver == null
                || resolver.cachedDemandCount() > 2L * waitingJobs.classQueues().size() + MAX_STALE_CACHE_ENTRIES) {
            resolver = new RequirementsResolver(state, sched, indexes.policy(), indexes.calendar(), indexes.timeline());
            waitingJobs.classQueues().forEach(JobClassQueue::clearRequirements);
        }
        Timeline timeline = indexes.timeline();
        timeline.advanceTo(now);
        Function<Job, Optional<JobRequirements>> resolve = resolver::resolve;
        return new PassContext(
                state,
                sched,
                indexes.policy(),
                timeline,
                resolver,
                waitingJobs.classQueues().stream()
                        .filter(classQueue -> classQueue.resolveRequirements(resolve))
                        .toList(),
                Collections.unmodifiableMap(lastStartByQueue),
                arrayInterleaving,
                now,
                Math.min(Math.min(indexes.calendar().nextChange(now), timeline.nextSoftEnd()), nextForcedResume(now)));
    }

    private long nextForcedResume(long now) {
        return state.serverTotals().inState('S') == 0
                ? Long.MAX_VALUE
                : waitingJobs.classQueues().stream()
                        .map(JobClassQueue::first)
                        .filter(Job::isSuspended)
                        .mapToLong(RunClaim::reclaimTime)
                        .filter(time -> time > now)
                        .reduce(Long.MAX_VALUE, Math::min);
    }

    private Indexes buildIndexes(Sched sched, long now) {
        PrimeTimeCalendar calendar = new PrimeTimeCalendar(sched.settings(), zone);
        SchedulingPolicy policy = SchedulingPolicy.of(state.server(), sched, calendar.isPrime(now));
        Timeline timeline = new Timeline(state, TimelineOptions.forJobs(state, sched, policy.nodeKeys()), now);
        offers.forEach(node -> timeline.nodeIndex().updateOffer(node, true));
        return new Indexes(calendar, calendar.isPrime(now), policy, timeline);
    }

    private boolean tryUpdateInPlace(Change change) {
        return indexes != null
                && change instanceof Change.PutObject putObject
                && putObject.object() instanceof Node node
                && indexes.timeline().nodeIndex().updateNode(node);
    }

    private void retrack(long id) {
        state.job(id).ifPresent(waitingJobs::track);
        if (indexes != null) {
            indexes.timeline().untrack(id);
            state.job(id).ifPresent(indexes.timeline()::track);
        }
    }
}
