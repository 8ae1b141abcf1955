package org.partita.core.state;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.limit.LimitEntity;
import org.partita.core.reservation.Reservation;

/**
 * What has been charged to each budget account, and what running jobs and reservations have claimed of it in advance.
 * The balance is the allowance less both. Only {@link ClusterState} changes it.
 */
public final class BudgetLedger {
    private final ClusterState state;
    private final Map<BudgetAccount.Key, BudgetSpending> spendings = new LinkedHashMap<>();
    private @Nullable Map<LimitEntity, List<Budget>> byEntity;

    /**
     * A cache of the claims on each account, built when first needed. The sums are exact, so that they are 0 again when
     * the last job has ended.
     */
    private @Nullable Map<BudgetAccount.Key, BigDecimal> claims;

    BudgetLedger(ClusterState state) {
        this.state = state;
    }

    public boolean isEmpty() {
        return byEntity().isEmpty();
    }

    public List<BudgetAccount> accountsOf(Job job) {
        return isEmpty() ? List.of() : accountsOf(LimitEntity.allOf(job));
    }

    public List<BudgetAccount> accountsOf(Reservation reservation) {
        return accountsOf(
                LimitEntity.allOf(reservation.spec().owner(), reservation.spec().project()));
    }

    /** An entity's own budgets replace the generic ones. */
    public List<BudgetAccount> accountsOf(List<LimitEntity> holders) {
        return holders.stream()
                .map(this::payer)
                .distinct()
                .flatMap(entity -> ownOrGeneric(entity).stream().map(budget -> new BudgetAccount(budget, entity)))
                .toList();
    }

    /**
     * Returns the entity that budgets charge in place of the given one. All the budgets that cover jobs with no project
     * know the same projects, so the first can answer.
     */
    public LimitEntity payer(LimitEntity entity) {
        if (entity.type() != LimitEntity.Type.PROJECT) {
            return entity;
        }
        List<Budget> covering = ownOrGeneric(Budget.NO_PROJECT);
        return covering.isEmpty() ? entity : covering.get(0).payer(entity);
    }

    private List<Budget> ownOrGeneric(LimitEntity entity) {
        return byEntity().getOrDefault(entity, byEntity().getOrDefault(entity.generic(), List.of()));
    }

    /** Every entity that has a budget of its own, or has used a generic one. */
    public Stream<LimitEntity> knownEntities() {
        return Stream.concat(
                        byEntity().keySet().stream(),
                        Stream.concat(spendings.keySet().stream(), claims().keySet().stream())
                                .map(BudgetAccount.Key::limitEntity))
                .filter(entity -> !entity.name().equals(LimitEntity.GENERIC))
                .distinct();
    }

    public double used(BudgetAccount account) {
        BudgetSpending spending = spendings.get(account.key());
        return spending == null || spending.since() != account.budget().term().start() ? 0 : spending.amount();
    }

    public double claimed(BudgetAccount account) {
        return claims().getOrDefault(account.key(), BigDecimal.ZERO).doubleValue();
    }

    public double balance(BudgetAccount account) {
        Budget.CurrentPeriod period = account.budget().term();
        return period.recounting() ? 0 : period.allowance() - used(account) - claimed(account);
    }

    /**
     * What a started job claims: the most that running can cost it, plus the cost of the waiting that has been added so
     * far.
     */
    public double claimedBy(BudgetAccount account, Job job) {
        Run run = job.activeRun().filter(account::paysFor).orElse(null);
        if (run == null) {
            return 0;
        }
        WaitMeter waits = run.waits();
        double forWalltime = account.claimForWalltime(state.catalog(), job);
        if (waits == null) {
            return forWalltime;
        }
        return forWalltime
                + (account.budget().blocksJobsWhenSpent()
                        ? account.claimForWaits(state.catalog(), job, waits.heldSeconds())
                        : account.costOfWaits(state.catalog(), job, run.startedAt()));
    }

    /**
     * Returns a started job with a record of how far it had got when each of its budgets' periods began. Call this
     * before any change that lets the run cost more.
     */
    public Job withCarryovers(Job job) {
        Run before = job.activeRun().orElseThrow();
        OptionalLong walltime = job.request().walltimeSeconds();
        Run run = before;
        for (long start : accountsOf(job).stream()
                .map(account -> account.budget().term().start())
                .sorted()
                .toList()) {
            run = run.withCarryover(start, walltime.isPresent() ? Long.valueOf(walltime.getAsLong()) : null);
        }
        return run.equals(before) ? job : job.withRun(run);
    }

    /**
     * How many of the given seconds of waiting, on top of its walltime, a job's budgets can pay for. The result is
     * never less than they have already claimed.
     */
    public long affordableWaitSeconds(Job job, long seconds) {
        List<BudgetAccount> accounts = blockingAccounts(job);
        LongPredicate fits = tried ->
                accounts.stream().allMatch(account -> extraClaim(account, job, tried) <= Math.max(0, balance(account)));
        if (fits.test(seconds)) {
            return seconds;
        }
        long low = waitsOf(job).heldSeconds();
        long high = seconds;
        while (low < high) {
            long middle = high - (high - low) / 2;
            if (fits.test(middle)) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return low;
    }

    /** Finds a budget account that cannot pay for another second of a job's wait. */
    public Optional<BudgetAccount> accountExhaustedByWait(Job job, long now) {
        return blockingAccounts(job).stream()
                .filter(account -> extraClaim(account, job, waitsOf(job).untimedSecondsBy(now) + 1)
                        > Math.max(0, balance(account)))
                .findFirst();
    }

    /** What some jobs' waits have cost their blocking budgets beyond what has been claimed so far. */
    public Map<BudgetAccount.Key, Double> unclaimedWaitCosts(Collection<Job> jobs, long now) {
        Map<BudgetAccount.Key, Double> costs = new HashMap<>();
        for (Job job : jobs) {
            for (BudgetAccount account : blockingAccounts(job)) {
                double cost = extraClaim(account, job, waitsOf(job).untimedSecondsBy(now));
                if (cost > 0) {
                    costs.merge(account.key(), cost, Double::sum);
                }
            }
        }
        return costs;
    }

    /** The accounts of blocking budgets that pay for a job's waits; none if it has never waited. */
    private List<BudgetAccount> blockingAccounts(Job job) {
        Run run = job.activeRun().orElseThrow();
        return run.waits() == null
                ? List.of()
                : accountsOf(job).stream()
                        .filter(account -> account.budget().blocksJobsWhenSpent() && account.paysFor(run))
                        .toList();
    }

    private double extraClaim(BudgetAccount account, Job job, long seconds) {
        return account.claimForWaits(state.catalog(), job, seconds)
                - account.claimForWaits(state.catalog(), job, waitsOf(job).heldSeconds());
    }

    private static WaitMeter waitsOf(Job job) {
        return Objects.requireNonNull(job.activeRun().orElseThrow().waits());
    }

    /**
     * What a reservation claims: the cost of its time in the current period, until each occurrence is over and charged.
     */
    public double claimedBy(BudgetAccount account, Reservation reservation) {
        Budget.CurrentPeriod period = account.budget().term();
        return account.paysForReservations()
                ? account.cost(state.catalog(), reservation, period.start(), period.end())
                : 0;
    }

    /**
     * What jobs have cost beyond their claims, by having no walltime or by waiting. Under a budget that blocks jobs,
     * this is at most the balance.
     */
    public Map<BudgetAccount.Key, Double> overruns(long now) {
        Map<BudgetAccount.Key, Double> costs =
                unclaimedWaitCosts(state.childIndex().waitingJobs(), now);
        costs.replaceAll((key, cost) -> {
            Budget budget = (Budget) state.find(ObjectKind.BUDGET, key.budget()).orElseThrow();
            return Math.min(cost, Math.max(0, balance(new BudgetAccount(budget, key.limitEntity()))));
        });
        if (byEntity().values().stream().flatMap(List::stream).allMatch(Budget::blocksJobsWhenSpent)) {
            return costs;
        }
        for (Job job : state.activeJobs()) {
            Run run = job.activeRun().orElseThrow();
            if (job.request().walltimeSeconds().isPresent() && run.waits() == null) {
                continue;
            }
            for (BudgetAccount account : accountsOf(job)) {
                if (account.paysFor(run) && !account.budget().blocksJobsWhenSpent()) {
                    double cost = account.costOfRunning(state.catalog(), job, run.secondsRun(now))
                            + account.costOfWaits(state.catalog(), job, now);
                    costs.merge(account.key(), Math.max(0, cost - claimedBy(account, job)), Double::sum);
                }
            }
        }
        return costs;
    }

    public Change charge(BudgetAccount account, double amount) {
        Budget budget = account.budget();
        return new Change.PutSpending(new BudgetSpending(
                budget.name(), account.limitEntity(), budget.term().start(), used(account) + amount));
    }

    /** Returns the changes that erase everything that was charged under a budget. */
    public List<Change> clear(String budget) {
        return spendings.values().stream()
                .filter(each -> each.budget().equals(budget))
                .<Change>map(each -> new Change.PutSpending(new BudgetSpending(budget, each.holder(), each.since(), 0)))
                .toList();
    }

    Stream<Change> asChanges() {
        return spendings.values().stream().map(Change.PutSpending::new);
    }

    void put(BudgetSpending spending) {
        spendings.compute(
                new BudgetAccount.Key(spending.budget(), spending.holder()),
                (key, before) -> spending.amount() == 0 ? null : spending);
    }

    void count(Job job, int sign) {
        if (claims != null && job.activeRun().isPresent()) {
            count(claims, job, sign);
        }
    }

    void replace(@Nullable Reservation before, @Nullable Reservation after) {
        if (claims != null && before != null) {
            count(claims, before, -1);
        }
        if (claims != null && after != null) {
            count(claims, after, 1);
        }
    }

    void invalidateCaches() {
        byEntity = null;
        claims = null;
    }

    private void count(Map<BudgetAccount.Key, BigDecimal> sums, Job job, int sign) {
        accountsOf(job).forEach(account -> add(sums, account, sign * claimedBy(account, job)));
    }

    private void count(Map<BudgetAccount.Key, BigDecimal> sums, Reservation reservation, int sign) {
        accountsOf(reservation).forEach(account -> add(sums, account, sign * claimedBy(account, reservation)));
    }

    private static void add(Map<BudgetAccount.Key, BigDecimal> sums, BudgetAccount account, double amount) {
        if (amount != 0) {
            sums.merge(account.key(), new BigDecimal(amount), (a, b) -> a.add(b).signum() == 0 ? null : a.add(b));
        }
    }

    private Map<BudgetAccount.Key, BigDecimal> claims() {
        if (claims == null) {
            Map<BudgetAccount.Key, BigDecimal> sums = new LinkedHashMap<>();
            state.activeJobs().forEach(job -> count(sums, job, 1));
            state.reservations().all().forEach(reservation -> count(sums, reservation, 1));
            claims = sums;
        }
        return claims;
    }

    private Map<LimitEntity, List<Budget>> byEntity() {
        if (byEntity == null) {
            Map<LimitEntity, List<Budget>> index = new LinkedHashMap<>();
            for (ConfigObject object : state.all(ObjectKind.BUDGET)) {
                if (object instanceof Budget budget && budget.isInForce()) {
                    for (LimitEntity entity : budget.entities()) {
                        index.computeIfAbsent(entity, absent -> new ArrayList<>())
                                .add(budget);
                    }
                }
            }
            byEntity = index;
        }
        return byEntity;
    }
}
