package org.partita.core.fairshare;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.partita.core.cluster.Sched;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.job.Run;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.resource.BuiltIn;
import org.partita.core.state.Account;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Count;
import org.partita.core.value.Resources;

/** One scheduler's usage at one time: its stored accounts, and what its running jobs have used so far. */
public record Ledger(ClusterState state, String sched, Tariff tariff, long now) {
    /** As in PBS, usage starts at 1 and never falls below it. */
    public static final double LEAST = 1;

    public static Ledger of(ClusterState state, Sched sched, long now) {
        return new Ledger(state, sched.tree(), Tariff.of(sched.settings(), state.catalog()), now);
    }

    /** The usage of every entity that has an account or a running job, by name. */
    public Map<String, Double> usage() {
        Map<String, Double> usage = running();
        state.books().accounts(sched).keySet().forEach(entity -> usage.putIfAbsent(entity, 0.0));
        usage.replaceAll((entity, running) -> Math.max(LEAST, stored(entity) + running));
        return usage;
    }

    /** The usage of the entities that some jobs belong to. */
    public Map<String, Double> usageOf(List<Job> jobs) {
        Map<String, Double> all = usage();
        Map<String, Double> theirs = new TreeMap<>();
        jobs.stream().map(tariff.entity()::of).forEach(entity -> theirs.put(entity, all.getOrDefault(entity, LEAST)));
        return theirs;
    }

    /** The change that charges a run which has ended. A run counts for at least one second. */
    public Change charge(Job job, Run run, long endedAt, double cpuSeconds) {
        String entity = tariff.entity().of(job);
        double charge =
                tariff.charge(job, run.secondsCharged(endedAt, cpuSeconds), cpuSeconds, run.runningUntil(endedAt), now)
                        + tariff.chargeWaits(job, endedAt, now);
        return new Change.PutAccount(new Account(sched, entity, stored(entity) + charge, now));
    }

    /** The change that charges a job's entity for CPUs that were kept idle until just now. */
    public Change chargeIdle(Job job, long cpus, double rate, long seconds) {
        String entity = tariff.entity().of(job);
        double charge = ChargeBasis.asAsked(rate)
                .priceOfTime(
                        tariff.formula(),
                        tariff.catalog(),
                        Resources.NONE.with(BuiltIn.NCPUS, new Count(cpus)),
                        (double) seconds,
                        0);
        return new Change.PutAccount(new Account(sched, entity, stored(entity) + charge, now));
    }

    /** The changes after which these entities have this usage. Running jobs will add only what they use from now on. */
    public List<Change> setTo(Map<String, Double> usage) {
        Map<String, Double> running = running();
        return usage.entrySet().stream()
                .<Change>map(wanted -> {
                    double amount = Math.max(LEAST, wanted.getValue()) - running.getOrDefault(wanted.getKey(), 0.0);
                    return amount == LEAST
                            ? new Change.RemoveAccount(sched, wanted.getKey())
                            : new Change.PutAccount(new Account(sched, wanted.getKey(), amount, now));
                })
                .toList();
    }

    /** The changes with which a scheduler's new way of charging applies from now on, and leaves usage so far as it is. */
    public static List<Change> carryOver(ClusterState state, Sched before, Sched after, long now) {
        if (Stream.of(
                        PolicyAttributes.FAIRSHARE_ENTITY,
                        PolicyAttributes.FAIRSHARE_USAGE,
                        PolicyAttributes.DECAY_TIME,
                        PolicyAttributes.DECAY_FACTOR)
                .allMatch(attribute -> Objects.equals(
                        before.settings().value(attribute), after.settings().value(attribute)))) {
            return List.of();
        }
        Map<String, Double> usage = of(state, before, now).usage();
        Ledger next = of(state, after, now);
        next.running().keySet().forEach(entity -> usage.putIfAbsent(entity, LEAST));
        return next.setTo(usage);
    }

    private double stored(String entity) {
        Account account = state.books().accounts(sched).get(entity);
        return account == null ? LEAST : account.amount() * tariff.decay(account.asOf(), now);
    }

    private Map<String, Double> running() {
        Map<String, Double> used = new TreeMap<>();
        for (Job job : state.activeJobs()) {
            Run run = job.activeRun().orElseThrow();
            if (run.sched().equals(sched)) {
                used.merge(
                        tariff.entity().of(job),
                        tariff.charge(job, run.secondsRun(now), 0, run.runningUntil(now), now)
                                + tariff.chargeWaits(job, now, now),
                        Double::sum);
            }
        }
        return used;
    }
}
