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
import org.partita.core.cluster.Kind;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.job.WaitMeter;
import org.partita.core.limit.Holder;
import org.partita.core.reservation.Reservation;

/** What has been charged to each purse, and what running jobs and reservations hold of it. Only {@link ClusterState} changes it. */
public final class Budgets {
    private final ClusterState state;
    private final Map<Purse.Key, Spending> spendings = new LinkedHashMap<>();
    private @Nullable Map<Holder, List<Budget>> byHolder;

    /** Exact, so that the sum is 0 again when the last job has ended. It is worked out when first needed. */
    private @Nullable Map<Purse.Key, BigDecimal> holds;

    Budgets(ClusterState state) {
        this.state = state;
    }

    public boolean isEmpty() {
        return byHolder().isEmpty();
    }

    public List<Purse> of(Job job) {
        return isEmpty() ? List.of() : of(Holder.allOf(job));
    }

    public List<Purse> of(Reservation reservation) {
        return of(Holder.allOf(reservation.spec().owner(), reservation.spec().project()));
    }

    /** A holder's own budgets replace the generic ones. */
    public List<Purse> of(List<Holder> holders) {
        return holders.stream()
                .map(this::payer)
                .distinct()
                .flatMap(holder ->
                        byHolder().getOrDefault(holder, byHolder().getOrDefault(holder.generic(), List.of())).stream()
                                .map(budget -> new Purse(budget, holder)))
                .toList();
    }

    /** Whom the budgets charge in a holder's place. All that cover the jobs with no project know the same projects. */
    public Holder payer(Holder holder) {
        if (holder.type() != Holder.Type.PROJECT) {
            return holder;
        }
        List<Budget> covering =
                byHolder().getOrDefault(Budget.NO_PROJECT, byHolder().getOrDefault(holder.generic(), List.of()));
        return covering.isEmpty() ? holder : covering.get(0).payer(holder);
    }

    /** Each holder that has a budget of its own, or has used a generic one. */
    public Stream<Holder> knownHolders() {
        return Stream.concat(
                        byHolder().keySet().stream(),
                        Stream.concat(spendings.keySet().stream(), holds().keySet().stream())
                                .map(Purse.Key::holder))
                .filter(holder -> !holder.name().equals(Holder.GENERIC))
                .distinct();
    }

    public double used(Purse purse) {
        Spending spending = spendings.get(purse.key());
        return spending == null || spending.since() != purse.budget().term().start() ? 0 : spending.amount();
    }

    public double held(Purse purse) {
        return holds().getOrDefault(purse.key(), BigDecimal.ZERO).doubleValue();
    }

    public double balance(Purse purse) {
        Budget.Term term = purse.budget().term();
        return term.recounting() ? 0 : term.allowance() - used(purse) - held(purse);
    }

    /** What a job holds while it is on nodes: the most that running can cost it, and the cost of the waits that have been added. */
    public double heldBy(Purse purse, Job job) {
        Run run = job.activeRun().filter(purse::paysFor).orElse(null);
        if (run == null) {
            return 0;
        }
        WaitMeter waits = run.waits();
        double forWalltime = purse.holdForWalltime(state.catalog(), job);
        if (waits == null) {
            return forWalltime;
        }
        return forWalltime
                + (purse.budget().stopsJobs()
                        ? purse.holdForWaits(state.catalog(), job, waits.heldSeconds())
                        : purse.costOfWaits(state.catalog(), job, run.startedAt()));
    }

    /** A job on nodes, with a note of where it stood when each of its budgets' periods began. Call it before the run can cost more. */
    public Job carriedOver(Job job) {
        Run before = job.activeRun().orElseThrow();
        OptionalLong walltime = job.request().walltimeSeconds();
        Run run = before;
        for (long start : of(job).stream()
                .map(purse -> purse.budget().term().start())
                .sorted()
                .toList()) {
            run = run.carriedOver(start, walltime.isPresent() ? Long.valueOf(walltime.getAsLong()) : null);
        }
        return run.equals(before) ? job : job.withRun(run);
    }

    /** How much of so many seconds of waiting, on top of its walltime, a job's budgets can hold. It is no less than they do hold. */
    public long affordableWait(Job job, long seconds) {
        List<Purse> purses = stoppingPayers(job);
        LongPredicate fits =
                tried -> purses.stream().allMatch(purse -> extraHold(purse, job, tried) <= Math.max(0, balance(purse)));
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

    /** A budget that cannot pay for another second of a job's wait. */
    public Optional<Purse> spentOnWait(Job job, long now) {
        return stoppingPayers(job).stream()
                .filter(purse -> extraHold(purse, job, waitsOf(job).untimedBy(now) + 1) > Math.max(0, balance(purse)))
                .findFirst();
    }

    /** What some jobs' waits have cost the budgets that stop jobs, and has yet to be held. */
    public Map<Purse.Key, Double> unheldWaits(Collection<Job> jobs, long now) {
        Map<Purse.Key, Double> costs = new HashMap<>();
        for (Job job : jobs) {
            for (Purse purse : stoppingPayers(job)) {
                double cost = extraHold(purse, job, waitsOf(job).untimedBy(now));
                if (cost > 0) {
                    costs.merge(purse.key(), cost, Double::sum);
                }
            }
        }
        return costs;
    }

    /** The purses that hold for a job's waits; none if it has never waited. */
    private List<Purse> stoppingPayers(Job job) {
        Run run = job.activeRun().orElseThrow();
        return run.waits() == null
                ? List.of()
                : of(job).stream()
                        .filter(purse -> purse.budget().stopsJobs() && purse.paysFor(run))
                        .toList();
    }

    private double extraHold(Purse purse, Job job, long seconds) {
        return purse.holdForWaits(state.catalog(), job, seconds)
                - purse.holdForWaits(state.catalog(), job, waitsOf(job).heldSeconds());
    }

    private static WaitMeter waitsOf(Job job) {
        return Objects.requireNonNull(job.activeRun().orElseThrow().waits());
    }

    /** What a reservation holds: its time in the present period, until each occurrence is over and charged. */
    public double heldBy(Purse purse, Reservation reservation) {
        Budget.Term term = purse.budget().term();
        return purse.paysForReservations() ? purse.cost(state.catalog(), reservation, term.start(), term.end()) : 0;
    }

    /** What jobs have cost beyond their holds, by having no walltime or by waiting. Under a budget that stops jobs, it is at most the balance. */
    public Map<Purse.Key, Double> overruns(long now) {
        Map<Purse.Key, Double> costs = unheldWaits(state.kin().yielding(), now);
        costs.replaceAll((key, cost) -> {
            Budget budget = (Budget) state.find(Kind.BUDGET, key.budget()).orElseThrow();
            return Math.min(cost, Math.max(0, balance(new Purse(budget, key.holder()))));
        });
        if (byHolder().values().stream().flatMap(List::stream).allMatch(Budget::stopsJobs)) {
            return costs;
        }
        for (Job job : state.activeJobs()) {
            Run run = job.activeRun().orElseThrow();
            for (Purse purse :
                    job.request().walltimeSeconds().isEmpty() || run.waits() != null ? of(job) : List.<Purse>of()) {
                if (purse.paysFor(run) && !purse.budget().stopsJobs()) {
                    double cost = purse.costOfRunning(state.catalog(), job, run.secondsRun(now))
                            + purse.costOfWaits(state.catalog(), job, now);
                    costs.merge(purse.key(), Math.max(0, cost - heldBy(purse, job)), Double::sum);
                }
            }
        }
        return costs;
    }

    public Change charge(Purse purse, double amount) {
        return new Change.PutSpending(new Spending(
                purse.budget().name(), purse.holder(), purse.budget().term().start(), used(purse) + amount));
    }

    /** The changes that forget all that was charged under a budget. */
    public List<Change> clear(String budget) {
        return spendings.values().stream()
                .filter(each -> each.budget().equals(budget))
                .<Change>map(each -> new Change.PutSpending(new Spending(budget, each.holder(), each.since(), 0)))
                .toList();
    }

    Stream<Change> asChanges() {
        return spendings.values().stream().map(Change.PutSpending::new);
    }

    void put(Spending spending) {
        spendings.compute(
                new Purse.Key(spending.budget(), spending.holder()),
                (key, before) -> spending.amount() == 0 ? null : spending);
    }

    void count(Job job, int sign) {
        if (holds != null && job.activeRun().isPresent()) {
            count(holds, job, sign);
        }
    }

    void replace(@Nullable Reservation before, @Nullable Reservation after) {
        if (holds != null && before != null) {
            count(holds, before, -1);
        }
        if (holds != null && after != null) {
            count(holds, after, 1);
        }
    }

    void forgetRules() {
        byHolder = null;
        holds = null;
    }

    private void count(Map<Purse.Key, BigDecimal> sums, Job job, int sign) {
        of(job).forEach(purse -> add(sums, purse, sign * heldBy(purse, job)));
    }

    private void count(Map<Purse.Key, BigDecimal> sums, Reservation reservation, int sign) {
        of(reservation).forEach(purse -> add(sums, purse, sign * heldBy(purse, reservation)));
    }

    private static void add(Map<Purse.Key, BigDecimal> sums, Purse purse, double amount) {
        if (amount != 0) {
            sums.merge(purse.key(), new BigDecimal(amount), (a, b) -> a.add(b).signum() == 0 ? null : a.add(b));
        }
    }

    private Map<Purse.Key, BigDecimal> holds() {
        if (holds == null) {
            Map<Purse.Key, BigDecimal> sums = new LinkedHashMap<>();
            state.activeJobs().forEach(job -> count(sums, job, 1));
            state.reservations().all().forEach(reservation -> count(sums, reservation, 1));
            holds = sums;
        }
        return holds;
    }

    private Map<Holder, List<Budget>> byHolder() {
        if (byHolder == null) {
            Map<Holder, List<Budget>> index = new LinkedHashMap<>();
            state.all(Kind.BUDGET).stream()
                    .map(Budget.class::cast)
                    .filter(Budget::isInForce)
                    .forEach(budget -> budget.holders()
                            .forEach(holder -> index.computeIfAbsent(holder, absent -> new ArrayList<>())
                                    .add(budget)));
            byHolder = index;
        }
        return byHolder;
    }
}
