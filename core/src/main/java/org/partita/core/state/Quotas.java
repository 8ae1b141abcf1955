package org.partita.core.state;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Queue;
import org.partita.core.job.Job;
import org.partita.core.limit.Family;
import org.partita.core.limit.Holder;
import org.partita.core.limit.LimitRules;
import org.partita.core.limit.Quota;
import org.partita.core.reservation.Reservation;

/** The cluster's limits, and how much of each is in use. A limit is counted from the first time that it is asked about. */
public final class Quotas {
    /** What one family of limits counts on one queue, or on the server. */
    private record Counted(
            Family family, @Nullable String queue, @Nullable String resource) {}

    private static final BigInteger MOST = BigInteger.valueOf(Long.MAX_VALUE);

    private final ClusterState state;
    private final Map<Optional<String>, LimitRules> rules = new HashMap<>();

    /** Queued jobs may ask for any amount, so their sum may not fit a long. */
    private final Map<Counted, Map<Holder, BigInteger>> sums = new HashMap<>();

    private final Map<Optional<String>, List<Quota>> counted = new HashMap<>();

    /** The queue that auto_route's copies follow, and count as. */
    private @Nullable String model;

    Quotas(ClusterState state) {
        this.state = state;
    }

    /** The limits of a family that fall on a job: its queue's, then the server's. */
    public List<Quota> of(Family family, Job job) {
        if (isExempt(family, job)) {
            return family == Family.RUN ? beyondReservation(job) : List.of();
        }
        List<Quota> quotas = new ArrayList<>();
        rulesOf(Optional.of(countedIn(job))).collect(family, job, quotas);
        homeOf(job)
                .filter(home -> isOnQueued(family))
                .ifPresent(home -> rulesOf(Optional.of(home)).collect(family, job, quotas));
        rulesOf(Optional.empty()).collect(family, job, quotas);
        return quotas;
    }

    public boolean serverHas(Family family) {
        return rulesOf(Optional.empty()).has(family);
    }

    /** Whether limits of a family count jobs in several partitions: the server's, or those of a queue that has copies. */
    public boolean spansPartitions(Family family) {
        return serverHas(family)
                || (model != null
                        && rulesOf(Optional.of(model)).has(family)
                        && state.queues().anyMatch(Queue::isCopy));
    }

    /** Whether a job is in a limit's queue, if it has one, and is its holder's. */
    public boolean covers(Quota quota, Job job) {
        return isInQueueOf(quota, job) && Holder.allOf(job).contains(quota.holder());
    }

    private boolean isInQueueOf(Quota quota, Job job) {
        return quota.queue() == null
                || quota.queue().equals(countedIn(job))
                || (isOnQueued(quota.family())
                        && quota.queue().equals(homeOf(job).orElse(null)));
    }

    /** The queue whose limits fall on a job. */
    private String countedIn(Job job) {
        return countedAs(job.queue());
    }

    private String countedAs(String queue) {
        return model != null && Queue.namesCopy(queue) ? model : queue;
    }

    /** A reservation's jobs also count as queued in the queue that admitted it. */
    private Optional<String> homeOf(Job job) {
        return state.reservations()
                .ofQueue(job.queue())
                .map(Reservation::admittedBy)
                .map(this::countedAs);
    }

    private static boolean isOnQueued(Family family) {
        return family == Family.QUEUED || family == Family.THRESHOLD;
    }

    /** Counts anew if a reservation's jobs now belong to another queue. */
    void replace(@Nullable Reservation before, @Nullable Reservation after) {
        Reservation either = after == null ? before : after;
        if (either != null
                && !Objects.equals(
                        before == null ? null : before.admittedBy(), after == null ? null : after.admittedBy())
                && state.queueTally(either.queue()).total() > 0) {
            sums.clear();
            counted.clear();
        }
    }

    /** The first limit of a family that has no room for a job that it does not count yet. */
    public Optional<Quota> exceededBy(Family family, Job job) {
        return of(family, job).stream()
                .filter(quota -> quota.takenBy(job) > 0
                        && quota.takenBy(job) > quota.mostAmount() - inUse(quota) - reserved(quota))
                .findFirst();
    }

    /** What running reservations take of a run limit: what they hold, and what their jobs use of other resources. */
    private long reserved(Quota quota) {
        return quota.family() != Family.RUN
                ? 0
                : state.reservations().running().stream()
                        .flatMap(reservation -> reservation
                                .countedAs()
                                .filter(job -> covers(quota, job))
                                .map(job -> isUnreserved(quota, job)
                                        ? state.queueTally(reservation.queue())
                                                .assigned()
                                                .amount(requireNonNull(quota.resource()))
                                        : quota.takenBy(job))
                                .stream())
                        .mapToLong(Long::longValue)
                        .sum();
    }

    /** What a reservation's job takes that was not reserved counts against the limits of the reservation's owner. */
    private List<Quota> beyondReservation(Job job) {
        return state.reservations().ofQueue(job.queue()).flatMap(Reservation::countedAs).stream()
                .flatMap(reserved -> of(Family.RUN, reserved).stream().filter(quota -> isUnreserved(quota, reserved)))
                .toList();
    }

    private static boolean isUnreserved(Quota quota, Job reserved) {
        return quota.resource() != null && !reserved.request().resources().has(quota.resource());
    }

    public long inUse(Quota quota) {
        if (!sums.containsKey(countedBy(quota))) {
            sums.put(countedBy(quota), new HashMap<>());
            counted.computeIfAbsent(Optional.ofNullable(quota.queue()), absent -> new ArrayList<>())
                    .add(quota);
            state.jobs().stream().filter(job -> isInQueueOf(quota, job)).forEach(job -> count(quota, job, 1));
        }
        return sumsOf(quota)
                .getOrDefault(quota.holder(), BigInteger.ZERO)
                .min(MOST)
                .longValue();
    }

    void count(Job job, int sign) {
        if (!counted.isEmpty()) {
            counted.getOrDefault(Optional.empty(), List.of()).forEach(quota -> count(quota, job, sign));
            counted.getOrDefault(Optional.of(countedIn(job)), List.of()).forEach(quota -> count(quota, job, sign));
            homeOf(job)
                    .ifPresent(home -> counted.getOrDefault(Optional.of(home), List.of())
                            .forEach(quota -> count(quota, job, sign)));
        }
    }

    /** The sums stay, since they do not depend on the limits, unless the copies now follow another queue. */
    void forgetRules() {
        rules.clear();
        String followed = state.copiedQueue().map(Queue::name).orElse(null);
        if (!Objects.equals(model, followed)) {
            model = followed;
            sums.clear();
            counted.clear();
        }
    }

    /** Counts a job for each of its holders, in what a quota and its like count. */
    private void count(Quota like, Job job, int sign) {
        if (like.family().counts(job) && like.takenBy(job) > 0 && !isExempt(like.family(), job)) {
            BigInteger amount = BigInteger.valueOf(sign * like.takenBy(job));
            Holder.allOf(job)
                    .forEach(holder -> sumsOf(like)
                            .merge(holder, amount, (a, b) -> a.add(b).signum() == 0 ? null : a.add(b)));
        }
    }

    /** A reservation counts in place of its jobs. */
    private boolean isExempt(Family family, Job job) {
        return !isOnQueued(family) && state.reservations().ofQueue(job.queue()).isPresent();
    }

    private Map<Holder, BigInteger> sumsOf(Quota quota) {
        return requireNonNull(sums.get(countedBy(quota)));
    }

    private static Counted countedBy(Quota quota) {
        return new Counted(quota.family(), quota.queue(), quota.resource());
    }

    private LimitRules rulesOf(Optional<String> queue) {
        return rules.computeIfAbsent(
                queue,
                absent -> new LimitRules(
                        queue.orElse(null),
                        queue.isEmpty()
                                ? state.server().settings()
                                : queue.flatMap(state::queue)
                                        .map(Queue::settings)
                                        .orElse(Settings.NONE),
                        state.catalog()));
    }
}
