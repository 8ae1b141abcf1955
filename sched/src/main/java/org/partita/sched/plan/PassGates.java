package org.partita.sched.plan;

import java.util.List;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.UnreadableConfigCheck;
import org.partita.core.job.Job;
import org.partita.core.rule.StartGate;
import org.partita.core.rule.StartRule;
import org.partita.core.rule.StartRules;
import org.partita.sched.order.Candidate;
import org.partita.sched.order.JobRanking;
import org.partita.sched.view.PassContext;

/**
 * What keeps jobs from starting in one pass however much is free: the gates of the {@link StartRules} and of the
 * daemon, the scheduler's own policy, and budgets. The most lasting cause gives the reason.
 */
final class PassGates {
    /**
     * What the gates say of a job.
     *
     * @param candidate the job, restricted to the nodes and the walltime that it can pay for
     * @param block why it may neither start nor be a top job
     * @param budgetShortfall why it cannot pay for every node
     */
    record Verdict(Candidate candidate, Optional<Reason> block, Optional<Reason> budgetShortfall) {}

    private final PassContext context;
    private final JobRanking ranking;
    private final BudgetFilter budgetFilter;
    private final List<StartGate> daemonGates;
    private final List<StartGate> lastingGates;
    private final List<StartGate> temporaryGates;
    private final boolean ignoresTemporaryBlocks;

    PassGates(
            PassContext context,
            JobRanking ranking,
            TentativePlan plan,
            List<StartGate> daemonGates,
            boolean ignoresTemporaryBlocks) {
        this.context = context;
        this.ranking = ranking;
        this.daemonGates = daemonGates;
        this.ignoresTemporaryBlocks = ignoresTemporaryBlocks;
        budgetFilter = new BudgetFilter(context, ranking.budgets(), plan);
        lastingGates = StartRules.gates(StartRule.Kind.LASTING, context.state(), context.now());
        temporaryGates = StartRules.gates(StartRule.Kind.TEMPORARY, context.state(), context.now());
    }

    Verdict check(Candidate unrestricted) {
        BudgetFilter.Affordability affordability = budgetFilter.apply(unrestricted);
        Candidate candidate = affordability.candidate().orElse(unrestricted);
        Optional<Reason> block = lastingBlock(candidate)
                .or(() -> ignoresTemporaryBlocks ? Optional.empty() : temporaryBlock(candidate))
                .or(() -> affordability.candidate().isEmpty() ? affordability.shortfall() : Optional.empty());
        return new Verdict(candidate, block, affordability.shortfall());
    }

    void recordStart(Job job, List<String> nodes) {
        daemonGates.forEach(gate -> gate.recordStart(job));
        lastingGates.forEach(gate -> gate.recordStart(job));
        temporaryGates.forEach(gate -> gate.recordStart(job));
        ranking.budgets().recordStart(job, nodes);
    }

    /** Returns a reason to wait that only an admin or the job's owner can remove. */
    Optional<Reason> lastingBlock(Candidate candidate) {
        return ruleBlock(lastingGates, candidate)
                .or(() -> candidate
                        .requirements()
                        .neverReason()
                        .map(never -> UnreadableConfigCheck.checkNodesFor(context.state(), candidate.job())
                                .orElse(never)))
                .or(() -> ranking.exclusionReason(candidate));
    }

    /** Returns a reason to wait that goes away by itself. */
    private Optional<Reason> temporaryBlock(Candidate candidate) {
        return firstBlock(daemonGates, candidate)
                .or(() -> ruleBlock(temporaryGates, candidate))
                .or(() -> candidate
                        .requirements()
                        .hours()
                        .whyClosedAt(context.now())
                        .map(ReasonCode::reason));
    }

    /** As on the server, the rules for a start do not apply to a job that resumes. */
    private static Optional<Reason> ruleBlock(List<StartGate> gates, Candidate candidate) {
        return candidate.job().isPending() ? firstBlock(gates, candidate) : Optional.empty();
    }

    private static Optional<Reason> firstBlock(List<StartGate> gates, Candidate candidate) {
        for (StartGate gate : gates) {
            Optional<Reason> reason = gate.blockingReason(candidate.classQueue().jobClass(), candidate.job());
            if (reason.isPresent()) {
                return reason;
            }
        }
        return Optional.empty();
    }
}
