package org.partita.server.machine.job;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.partita.core.cluster.Queue;
import org.partita.core.error.Refusal;
import org.partita.core.job.Job;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/**
 * The jobs in routing queues, in lines by the room that they wait for, so that finding who can go on costs one look at
 * each line. It only says whom to try: each job is admitted by the live state. As a command it tries a slice of them,
 * the oldest first, and replies whether there may be more.
 */
public final class RouteBacklog implements Command<Boolean> {

    private record Place(long job, List<Opening> line, long deadline) {}

    private final NavigableSet<Long> untried = new TreeSet<>();
    private final Map<Long, Place> places = new HashMap<>();
    private final Map<List<Opening>, NavigableSet<Long>> lines = new HashMap<>();
    private final NavigableSet<Place> byDeadline =
            new TreeSet<>(Comparator.comparingLong(Place::deadline).thenComparingLong(Place::job));

    /** Has a job tried afresh. */
    public void add(long job) {
        remove(job);
        untried.add(job);
    }

    public void remove(long job) {
        untried.remove(job);
        Place place = places.remove(job);
        if (place != null) {
            byDeadline.remove(place);
            lines.computeIfPresent(place.line(), (line, jobs) -> jobs.remove(job) && jobs.isEmpty() ? null : jobs);
        }
    }

    /** Has all jobs tried afresh, since what they wait for may have changed. */
    public void reconsider() {
        untried.addAll(places.keySet());
        places.clear();
        lines.clear();
        byDeadline.clear();
    }

    public boolean isEmpty() {
        return untried.isEmpty() && places.isEmpty();
    }

    public int lineCount() {
        return lines.size();
    }

    @Override
    public Boolean decide(Step step) {
        for (int i = 0;
                i < JobControl.MOST_JOBS
                        && !byDeadline.isEmpty()
                        && byDeadline.first().deadline() <= step.now();
                i++) {
            add(byDeadline.first().job());
        }
        NavigableMap<Long, List<Opening>> heads = new TreeMap<>();
        lines.keySet().forEach(line -> offerHead(step.state(), line, heads));
        for (int tries = 0; tries < JobControl.MOST_JOBS; tries++) {
            if (heads.isEmpty() && untried.isEmpty()) {
                return false;
            }
            if (heads.isEmpty() || (!untried.isEmpty() && untried.first() < heads.firstKey())) {
                attempt(step, untried.first());
            } else {
                Map.Entry<Long, List<Opening>> head = heads.pollFirstEntry();
                if (hasRoom(step.state(), head.getValue())) {
                    attempt(step, head.getKey());
                }
                offerHead(step.state(), head.getValue(), heads);
            }
        }
        return true;
    }

    private void offerHead(ClusterState state, List<Opening> line, Map<Long, List<Opening>> heads) {
        NavigableSet<Long> jobs = lines.get(line);
        if (jobs != null && hasRoom(state, line)) {
            heads.put(jobs.first(), line);
        }
    }

    private static boolean hasRoom(ClusterState state, List<Opening> line) {
        return line.stream().anyMatch(opening -> opening.lack(state).isEmpty());
    }

    private void attempt(Step step, long id) {
        remove(id);
        Job job = step.state()
                .job(id)
                .filter(live -> live.isPending() && step.state().queueOf(live).is(Queue.Type.ROUTE))
                .orElse(null);
        if (job == null) {
            return;
        }
        Routing.Onward onward;
        try {
            onward = Routing.retry(step.state(), job, step.now());
        } catch (Refusal refusal) {
            Endings.cutShort(step, job, "rejected by all possible destinations (" + refusal.hint() + ")");
            return;
        }
        if (onward instanceof Routing.Moves moves) {
            step.put(moves.job(), Action.ROUTED, Entry.SERVER);
        } else if (onward instanceof Routing.Stays stays) {
            keep(step, job, stays);
        }
    }

    /** A job is given up only after a try that failed. */
    private void keep(Step step, Job job, Routing.Stays stays) {
        Queue router = step.state().queueOf(job);
        long lifetime = router.settings().find(Queue.ROUTE_LIFETIME).orElse(0L);
        long deadline = lifetime == 0 || Routing.halt(step.state(), job).isPresent()
                ? Long.MAX_VALUE
                : job.queuedAt() + lifetime;
        if (deadline <= step.now()) {
            Endings.cutShort(
                    step, job, "not routed within the route_lifetime of " + router.name() + " (" + stays.why() + ")");
            return;
        }
        Place place = new Place(job.id(), stays.openings(), deadline);
        places.put(job.id(), place);
        byDeadline.add(place);
        lines.computeIfAbsent(place.line(), line -> new TreeSet<>()).add(job.id());
    }
}
