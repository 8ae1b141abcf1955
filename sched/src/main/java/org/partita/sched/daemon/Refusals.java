package org.partita.sched.daemon;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.partita.core.fit.Reason;
import org.partita.core.job.Job;
import org.partita.core.job.JobClass;
import org.partita.core.wire.FromSched;
import org.partita.sched.plan.Gate;
import org.partita.sched.view.Line;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a scheduler from proposing again and again what the server turns down. One refusal is a race, which the deltas
 * before it explain. If the same job is refused again, its class rests, twice as long each time.
 */
final class Refusals implements Gate {
    private static final Logger LOG = LoggerFactory.getLogger(Refusals.class);
    private static final Duration FIRST_REST = Duration.ofSeconds(1);
    private static final int MOST_DOUBLINGS = 6;

    private record Strikes(JobClass jobClass, int count) {}

    private record Rest(Reason reason, Duration until) {}

    private final Map<Long, Strikes> strikes = new HashMap<>();
    private final Map<JobClass, Rest> rests = new HashMap<>();

    void add(Job job, Reason reason, Duration now) {
        Strikes before = strikes.getOrDefault(job.id(), new Strikes(JobClass.of(job), 0));
        strikes.put(job.id(), new Strikes(before.jobClass(), before.count() + 1));
        if (before.count() > 0 && !rests.containsKey(before.jobClass())) {
            Duration rest = FIRST_REST.multipliedBy(1L << Math.min(before.count() - 1, MOST_DOUBLINGS));
            rests.put(before.jobClass(), new Rest(reason, now.plus(rest)));
            LOG.warn(
                    "The server refused job {} again; it and its like wait {} s: {}",
                    job.id(),
                    rest.toSeconds(),
                    reason.text());
        }
    }

    @Override
    public Optional<Reason> bars(Line line) {
        return Optional.ofNullable(rests.get(line.jobClass())).map(Rest::reason);
    }

    Optional<Duration> nextWaking() {
        return rests.values().stream().map(Rest::until).min(Comparator.naturalOrder());
    }

    void wake(Duration now) {
        rests.values().removeIf(rest -> rest.until().compareTo(now) <= 0);
    }

    /** Forgets the jobs that a pass was free to propose and did not. */
    void keepOnly(List<FromSched.Start> proposed) {
        if (!strikes.isEmpty()) {
            Set<Long> jobs = proposed.stream().map(FromSched.Start::job).collect(Collectors.toSet());
            strikes.entrySet()
                    .removeIf(entry -> !jobs.contains(entry.getKey())
                            && !rests.containsKey(entry.getValue().jobClass()));
        }
    }
}
