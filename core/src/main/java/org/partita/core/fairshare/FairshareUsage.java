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
import org.partita.core.resource.BuiltInResources;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.core.state.FairshareAccount;
import org.partita.core.value.IntegerValue;
import org.partita.core.value.Resources;

/**
 * One scheduler's fairshare usage at one moment: its stored accounts after decay, plus what its running jobs have used
 * so far.
 */
public record FairshareUsage(ClusterState state, String sched, UsageFormula usageFormula, long now) {
    /** As in PBS, usage starts at 1 and never falls below it. */
    public static final double MIN_USAGE = 1;

    public static FairshareUsage of(ClusterState state, Sched sched, long now) {
        return new FairshareUsage(
                state, sched.fairshareTreeName(), UsageFormula.of(sched.settings(), state.catalog()), now);
    }

    /** The usage of every entity that has an account or a running job, by name. */
    public Map<String, Double> usage() {
        Map<String, Double> usage = runningUsage();
        state.usageState().accounts(sched).keySet().forEach(entity -> usage.putIfAbsent(entity, 0.0));
        usage.replaceAll((entity, running) -> Math.max(MIN_USAGE, storedUsage(entity) + running));
        return usage;
    }

    /** The usage of the entities that the given jobs belong to. */
    public Map<String, Double> usageOf(List<Job> jobs) {
        Map<String, Double> all = usage();
        Map<String, Double> theirs = new TreeMap<>();
        jobs.stream()
                .map(usageFormula.entity()::of)
                .forEach(entity -> theirs.put(entity, all.getOrDefault(entity, MIN_USAGE)));
        return theirs;
    }

    /** Returns the change that charges a run which has ended. A run counts for at least one second. */
    public Change chargeRun(Job job, Run run, long endedAt, double cpuSeconds) {
        String entity = usageFormula.entity().of(job);
        double charge = usageFormula.charge(
                        job, run.secondsCharged(endedAt, cpuSeconds), cpuSeconds, run.runningUntil(endedAt), now)
                + usageFormula.chargeWaits(job, endedAt, now);
        return new Change.PutAccount(new FairshareAccount(sched, entity, storedUsage(entity) + charge, now));
    }

    /** Returns the change that charges a job's entity for CPUs that were kept idle until now. */
    public Change chargeIdle(Job job, long cpus, double rate, long seconds) {
        String entity = usageFormula.entity().of(job);
        Resources idle = Resources.NONE.with(BuiltInResources.NCPUS, new IntegerValue(cpus));
        double charge = ChargeBasis.asRequested(rate)
                .priceOfTime(usageFormula.formula(), usageFormula.catalog(), idle, (double) seconds, 0);
        return new Change.PutAccount(new FairshareAccount(sched, entity, storedUsage(entity) + charge, now));
    }

    /**
     * Returns the changes that set the usage of the given entities. Running jobs will add only what they use from now
     * on.
     */
    public List<Change> setUsage(Map<String, Double> usage) {
        Map<String, Double> running = runningUsage();
        return usage.entrySet().stream()
                .<Change>map(wanted -> {
                    double amount = Math.max(MIN_USAGE, wanted.getValue()) - running.getOrDefault(wanted.getKey(), 0.0);
                    return amount == MIN_USAGE
                            ? new Change.RemoveAccount(sched, wanted.getKey())
                            : new Change.PutAccount(new FairshareAccount(sched, wanted.getKey(), amount, now));
                })
                .toList();
    }

    /**
     * Returns the changes that preserve the usage so far when a scheduler's entity, formula or decay changes, so that
     * the new settings apply only from now on.
     */
    public static List<Change> carryOver(ClusterState state, Sched before, Sched after, long now) {
        if (Stream.of(
                        PolicyAttributes.FAIRSHARE_ENTITY,
                        PolicyAttributes.FAIRSHARE_USAGE,
                        PolicyAttributes.DECAY_TIME,
                        PolicyAttributes.DECAY_FACTOR)
                .allMatch(key -> Objects.equals(
                        before.settings().value(key), after.settings().value(key)))) {
            return List.of();
        }
        Map<String, Double> usage = of(state, before, now).usage();
        FairshareUsage next = of(state, after, now);
        next.runningUsage().keySet().forEach(entity -> usage.putIfAbsent(entity, MIN_USAGE));
        return next.setUsage(usage);
    }

    private double storedUsage(String entity) {
        FairshareAccount account = state.usageState().accounts(sched).get(entity);
        return account == null ? MIN_USAGE : account.amount() * usageFormula.decay(account.asOf(), now);
    }

    private Map<String, Double> runningUsage() {
        Map<String, Double> used = new TreeMap<>();
        for (Job job : state.activeJobs()) {
            Run run = job.activeRun().orElseThrow();
            if (run.sched().equals(sched)) {
                used.merge(
                        usageFormula.entity().of(job),
                        usageFormula.charge(job, run.secondsRun(now), 0, run.runningUntil(now), now)
                                + usageFormula.chargeWaits(job, now, now),
                        Double::sum);
            }
        }
        return used;
    }
}
