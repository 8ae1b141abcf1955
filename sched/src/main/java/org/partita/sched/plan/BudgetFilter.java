package org.partita.sched.plan;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.partita.core.fit.NodePrice;
import org.partita.core.fit.Reason;
import org.partita.core.job.ChargeBasis;
import org.partita.core.job.Job;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.sched.order.BudgetTracker;
import org.partita.sched.order.Candidate;
import org.partita.sched.view.PassContext;

/**
 * Restricts a job to the nodes and the walltime that its budgets can pay for.
 *
 * <p>A job's charge depends on where it is placed, so each kind of node is judged by an estimate. Where the estimate
 * can be wrong, the charge for the placement that the job would get now decides.
 */
record BudgetFilter(PassContext context, BudgetTracker budgets, TentativePlan plan) {
    /**
     * What a job can afford.
     *
     * @param candidate the job with its restrictions; empty if the nodes that it can pay for could not hold it
     * @param shortfall why it cannot use every node
     */
    record Affordability(Optional<Candidate> candidate, Optional<Reason> shortfall) {}

    Affordability apply(Candidate candidate) {
        Job job = candidate.job();
        Affordability unrestricted = new Affordability(Optional.of(candidate), Optional.empty());
        if (!job.isPending()
                || context.state().budgets().accountsOf(job).stream()
                        .noneMatch(account -> account.budget().blocksJobsWhenSpent())) {
            return unrestricted;
        }
        if (candidate.requirements().reservation().isPresent()) {
            return applyInReservation(candidate);
        }
        Job shortest = job.withRequest(job.request().withMinWalltime());
        List<NodePrice> prices = context.resolver().prices(job);
        List<NodePrice> affordable = new ArrayList<>();
        Optional<Reason> shortfall = Optional.empty();
        for (NodePrice price : prices) {
            Optional<Reason> stop = budgets.checkStart(shortest, price.estimate(job.request()));
            if (stop.isEmpty()) {
                affordable.add(price);
            } else if (shortfall.isEmpty()) {
                shortfall = stop;
            }
        }
        if (shortfall.isPresent()
                && !job.request().isShrinkToFit()
                && chargeNow(candidate)
                        .filter(charge -> budgets.checkStart(job, charge).isEmpty())
                        .isPresent()) {
            return unrestricted;
        }
        Optional<Candidate> restricted = shortfall.isEmpty()
                ? Optional.of(candidate.withRequirements(
                        shrinkToBudget(job, estimates(job, prices)), candidate.requirements()))
                : restrictTo(candidate, affordable);
        Optional<Reason> excess = prices.stream().allMatch(price -> price.isSharedBy(job.request()))
                ? Optional.empty()
                : restricted.flatMap(this::shortfallNow);
        // Whole nodes of several kinds can cost more than those of any one kind.
        return excess.isEmpty()
                ? new Affordability(restricted, shortfall)
                : new Affordability(
                        affordable.stream()
                                .flatMap(price -> restrictTo(candidate, List.of(price)).stream())
                                .filter(narrow -> shortfallNow(narrow).isEmpty())
                                .findFirst(),
                        excess);
    }

    /**
     * Uses the actual placement and no estimate. An estimate cannot know how much of the job its reservation has paid
     * for, and the job has few nodes to choose from.
     */
    private Affordability applyInReservation(Candidate candidate) {
        Candidate shortened = candidate.withRequirements(
                shrinkToBudget(candidate.job(), chargeNow(candidate).stream().toList()), candidate.requirements());
        Optional<Reason> shortfall = shortfallNow(shortened);
        return new Affordability(shortfall.isEmpty() ? Optional.of(shortened) : Optional.empty(), shortfall);
    }

    private Optional<Candidate> restrictTo(Candidate candidate, List<NodePrice> prices) {
        return prices.isEmpty()
                ? Optional.empty()
                : context.resolver()
                        .resolveAtPrices(candidate.job(), Set.copyOf(prices))
                        .map(requirements -> candidate.withRequirements(
                                shrinkToBudget(candidate.job(), estimates(candidate.job(), prices)), requirements));
    }

    private Optional<Reason> shortfallNow(Candidate candidate) {
        ResourceRequest request = candidate.job().request();
        // A job that was requeued still has the walltime of its last run.
        Job longest = request.isShrinkToFit()
                ? candidate
                        .job()
                        .withRequest(request.withWalltime(request.resources().amount(BuiltInResources.MAX_WALLTIME)))
                : candidate.job();
        return chargeNow(candidate).flatMap(charge -> budgets.checkStart(longest, charge));
    }

    /** Returns the charge for the placement that the job would get now, or empty if it does not fit now. */
    private Optional<ChargeBasis> chargeNow(Candidate candidate) {
        return plan.fitOrBorrow(candidate)
                .map(fit -> context.chargeOn(candidate.job(), fit.assignment().nodes()));
    }

    private static List<ChargeBasis> estimates(Job job, List<NodePrice> prices) {
        return job.request().isShrinkToFit()
                ? prices.stream().map(price -> price.estimate(job.request())).toList()
                : List.of();
    }

    /** Limits a shrink-to-fit job to the walltime that it can pay for at the highest of these charges. */
    private Job shrinkToBudget(Job job, List<ChargeBasis> charges) {
        ResourceRequest request = job.request();
        if (!request.isShrinkToFit()) {
            return job;
        }
        long low = request.seconds(BuiltInResources.MIN_WALLTIME).orElseThrow();
        long high = request.seconds(BuiltInResources.MAX_WALLTIME).orElse(ResourceRequest.FIVE_YEARS);
        while (low < high) {
            long middle = high - (high - low) / 2;
            Job tried = job.withRequest(request.withWalltime(middle));
            if (charges.stream()
                    .allMatch(charge -> budgets.checkStart(tried, charge).isEmpty())) {
                low = middle;
            } else {
                high = middle - 1;
            }
        }
        return job.withRequest(request.withMaxWalltime(low));
    }
}
