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
import org.partita.core.limit.LimitEntity;
import org.partita.core.limit.LimitKind;
import org.partita.core.limit.LimitRules;
import org.partita.core.limit.Quota;
import org.partita.core.reservation.Reservation;
import org.partita.core.value.Resources;

/**
 * The cluster's limits, and how much of each is in use. The use of a limit is counted when it is first asked for, and
 * kept up to date from then on.
 */
public final class QuotaTracker {
    /** What one kind of limit counts on one queue, or on the server. */
    private record CounterKey(
            LimitKind kind,
            @Nullable String queue,
            @Nullable String resource) {}

    private static final BigInteger MAX_SUM = BigInteger.valueOf(Long.MAX_VALUE);

    private final ClusterState state;
    private final Map<Optional<String>, LimitRules> rules = new HashMap<>();

    /** Queued jobs may request any amount, so their sum may overflow a long. */
    private final Map<CounterKey, Map<LimitEntity, BigInteger>> sums = new HashMap<>();

    private final Map<Optional<String>, List<Quota>> trackedByQueue = new HashMap<>();

    /** The queue that auto_route's copies are made from, and that their jobs count against. */
    private @Nullable String templateQueue;

    QuotaTracker(ClusterState state) {
        this.state = state;
    }

    /** The limits of one kind that apply to a job: its queue's, then the server's. */
    public List<Quota> applyingTo(LimitKind kind, Job job) {
        if (isExempt(kind, job)) {
            return kind == LimitKind.RUN ? quotasOnUnreservedResources(job) : List.of();
        }
        List<Quota> quotas = new ArrayList<>();
        rulesOf(Optional.of(countedIn(job))).collect(kind, job, quotas);
        admittingQueueOf(job)
                .filter(home -> limitsQueuedJobs(kind))
                .ifPresent(home -> rulesOf(Optional.of(home)).collect(kind, job, quotas));
        rulesOf(Optional.empty()).collect(kind, job, quotas);
        return quotas;
    }

    public boolean hasServerLimits(LimitKind kind) {
        return rulesOf(Optional.empty()).has(kind);
    }

    /**
     * Whether limits of one kind count jobs in several partitions, as do the server's and those of a queue that has
     * auto_route copies.
     */
    public boolean spansPartitions(LimitKind kind) {
        return hasServerLimits(kind)
                || (templateQueue != null
                        && rulesOf(Optional.of(templateQueue)).has(kind)
                        && state.queues().anyMatch(Queue::isAutoRouteCopy));
    }

    /**
     * Whether a job counts against a limit: it is in the limit's queue, if there is one, and belongs to the limit's
     * entity.
     */
    public boolean covers(Quota quota, Job job) {
        return isInQueueOf(quota, job) && LimitEntity.allOf(job).contains(quota.holder());
    }

    private boolean isInQueueOf(Quota quota, Job job) {
        return quota.queue() == null
                || quota.queue().equals(countedIn(job))
                || (limitsQueuedJobs(quota.family())
                        && quota.queue().equals(admittingQueueOf(job).orElse(null)));
    }

    /** The queue whose limits apply to a job. */
    private String countedIn(Job job) {
        return countedAs(job.queue());
    }

    private String countedAs(String queue) {
        return templateQueue != null && Queue.isAutoRouteCopyName(queue) ? templateQueue : queue;
    }

    /** A reservation's jobs also count as queued in the queue that admitted it. */
    private Optional<String> admittingQueueOf(Job job) {
        return state.reservations()
                .ofQueue(job.queue())
                .map(Reservation::admittedBy)
                .map(this::countedAs);
    }

    private static boolean limitsQueuedJobs(LimitKind kind) {
        return kind == LimitKind.QUEUED || kind == LimitKind.THRESHOLD;
    }

    /** Discards the counts if a reservation's jobs now count against another queue. */
    void replace(@Nullable Reservation before, @Nullable Reservation after) {
        Reservation either = after == null ? before : after;
        if (either != null
                && !Objects.equals(
                        before == null ? null : before.admittedBy(), after == null ? null : after.admittedBy())
                && state.queueTotals(either.queue()).total() > 0) {
            sums.clear();
            trackedByQueue.clear();
        }
    }

    /** The first limit of one kind that would be exceeded by adding a job that it does not count yet. */
    public Optional<Quota> exceededBy(LimitKind kind, Job job) {
        return applyingTo(kind, job).stream()
                .filter(quota -> quota.takenBy(job) > 0
                        && quota.takenBy(job) > quota.maxAmount() - inUse(quota) - takenByReservations(quota))
                .findFirst();
    }

    /**
     * What running reservations take of a run limit: what they have reserved, and what their jobs use of other
     * resources.
     */
    private long takenByReservations(Quota quota) {
        if (quota.family() != LimitKind.RUN) {
            return 0;
        }
        long taken = 0;
        for (Reservation reservation : state.reservations().running()) {
            Job job = reservation.asJobForLimits().orElse(null);
            if (job != null && covers(quota, job)) {
                Resources assigned = state.queueTotals(reservation.queue()).assigned();
                taken += isUnreserved(quota, job)
                        ? assigned.amount(requireNonNull(quota.resource()))
                        : quota.takenBy(job);
            }
        }
        return taken;
    }

    /** The unreserved resources that a reservation's job takes count against the limits of the reservation's owner. */
    private List<Quota> quotasOnUnreservedResources(Job job) {
        return state.reservations().ofQueue(job.queue()).flatMap(Reservation::asJobForLimits).stream()
                .flatMap(reserved ->
                        applyingTo(LimitKind.RUN, reserved).stream().filter(quota -> isUnreserved(quota, reserved)))
                .toList();
    }

    private static boolean isUnreserved(Quota quota, Job reserved) {
        return quota.resource() != null && !reserved.request().resources().has(quota.resource());
    }

    public long inUse(Quota quota) {
        if (!sums.containsKey(counterKeyOf(quota))) {
            sums.put(counterKeyOf(quota), new HashMap<>());
            trackedByQueue
                    .computeIfAbsent(Optional.ofNullable(quota.queue()), absent -> new ArrayList<>())
                    .add(quota);
            state.jobs().stream().filter(job -> isInQueueOf(quota, job)).forEach(job -> count(quota, job, 1));
        }
        return sumsOf(quota)
                .getOrDefault(quota.holder(), BigInteger.ZERO)
                .min(MAX_SUM)
                .longValue();
    }

    void count(Job job, int sign) {
        if (!trackedByQueue.isEmpty()) {
            countIn(Optional.empty(), job, sign);
            countIn(Optional.of(countedIn(job)), job, sign);
            admittingQueueOf(job).ifPresent(home -> countIn(Optional.of(home), job, sign));
        }
    }

    private void countIn(Optional<String> queue, Job job, int sign) {
        trackedByQueue.getOrDefault(queue, List.of()).forEach(quota -> count(quota, job, sign));
    }

    /**
     * Discards the parsed limits. The sums do not depend on the limits, so they stay unless auto_route now copies
     * another queue.
     */
    void invalidateCaches() {
        rules.clear();
        String followed = state.autoRouteTemplateQueue().map(Queue::name).orElse(null);
        if (!Objects.equals(templateQueue, followed)) {
            templateQueue = followed;
            sums.clear();
            trackedByQueue.clear();
        }
    }

    /**
     * Counts a job for each of its entities, in the sums that this quota shares with others of the same kind, queue and
     * resource.
     */
    private void count(Quota quota, Job job, int sign) {
        if (quota.family().counts(job) && quota.takenBy(job) > 0 && !isExempt(quota.family(), job)) {
            BigInteger amount = BigInteger.valueOf(sign * quota.takenBy(job));
            LimitEntity.allOf(job)
                    .forEach(entity -> sumsOf(quota)
                            .merge(entity, amount, (a, b) -> a.add(b).signum() == 0 ? null : a.add(b)));
        }
    }

    /** Run limits count a reservation in place of its jobs. */
    private boolean isExempt(LimitKind kind, Job job) {
        return !limitsQueuedJobs(kind)
                && state.reservations().ofQueue(job.queue()).isPresent();
    }

    private Map<LimitEntity, BigInteger> sumsOf(Quota quota) {
        return requireNonNull(sums.get(counterKeyOf(quota)));
    }

    private static CounterKey counterKeyOf(Quota quota) {
        return new CounterKey(quota.family(), quota.queue(), quota.resource());
    }

    private LimitRules rulesOf(Optional<String> queue) {
        return rules.computeIfAbsent(queue, absent -> {
            Settings settings = queue.isEmpty()
                    ? state.server().settings()
                    : state.queue(queue.get()).map(Queue::settings).orElse(Settings.NONE);
            return new LimitRules(queue.orElse(null), settings, state.catalog());
        });
    }
}
