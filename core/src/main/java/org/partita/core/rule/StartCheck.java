package org.partita.core.rule;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.fit.ArrangementFit;
import org.partita.core.fit.ChargeRule;
import org.partita.core.fit.EffectiveRequest;
import org.partita.core.fit.LoanFit;
import org.partita.core.fit.NodeFit;
import org.partita.core.fit.PartitionAccess;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.fit.UnreadableConfigCheck;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * The complete check of whether a job may start now on given nodes. The server applies it to every start that a
 * scheduler proposes.
 *
 * <p>It checks, in order: the job's state, what the {@link StartRules} say of the job, each chunk on its node, the
 * chunks' arrangement and the lending limits, and what the rules say of the placement. The first failure gives the
 * reason.
 */
public final class StartCheck {
    public sealed interface Result {}

    /** The job may start, with this placement. */
    public record Fits(Placement placement) implements Result {}

    /** The job may not start, for this reason. */
    public record Refused(Reason reason) implements Result {}

    /** Which of the checks apply. */
    public enum Strictness {
        FULL,
        /** An operator's qrun is exempt from some rules, and does not borrow nodes. */
        QRUN,
        /** qrun -H also accepts nodes that are offline or full, in any arrangement. */
        QRUN_ON_NAMED_NODES
    }

    private final Strictness strictness;
    private final ClusterState state;
    private final Job job;
    private final List<Placement.Part> parts = new ArrayList<>();
    private final Map<String, Resources> assignedByNode = new HashMap<>();
    private final Map<String, Integer> nextSlotByHost = new HashMap<>();

    private StartCheck(ClusterState state, Job job, Strictness strictness) {
        this.strictness = strictness;
        this.state = state;
        this.job = job;
    }

    /** Checks a start that names one node for each chunk, in the order of the select. */
    public static Result check(ClusterState state, Job job, List<String> nodes, long now) {
        return check(state, job, nodes, now, Strictness.FULL);
    }

    public static Result check(ClusterState state, Job job, List<String> nodes, long now, Strictness strictness) {
        StartCheck check = new StartCheck(state, job, strictness);
        Optional<Reason> refusal = check.checkQueued()
                .or(() -> check.firstRefusal(rule -> rule.check(state, job, now)))
                .or(() -> check.checkChunks(nodes))
                .or(check::checkArrangement);
        if (refusal.isPresent()) {
            return new Refused(refusal.get());
        }
        Placement placement = ChargeRule.forJob(state, job, check.parts);
        return check.firstRefusal(rule -> rule.checkPlacement(state, job, placement, now))
                .<Result>map(Refused::new)
                .orElseGet(() -> new Fits(placement));
    }

    private Optional<Reason> firstRefusal(Function<StartRule, Optional<Reason>> check) {
        for (StartRule rule : StartRules.ALL) {
            Optional<Reason> refusal = strictness == Strictness.FULL || rule.appliesToQrun(state, job)
                    ? check.apply(rule)
                    : Optional.empty();
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }

    private Optional<Reason> checkQueued() {
        // Another job of its runone set may have started earlier in the same proposal.
        boolean lostRunoneRace = job.dependencies().named().stream()
                .anyMatch(rival -> state.dependents().resolutionOf(JobIds.numberOf(job.id()), rival)
                        == Dependency.Resolution.FAILED);
        return job.state() instanceof JobState.Queued && !job.isArray() && !lostRunoneRace
                ? Optional.empty()
                : Optional.of(ReasonCode.NOT_QUEUED.reason());
    }

    private Optional<Reason> checkChunks(List<String> nodes) {
        List<Resources> chunks = EffectiveRequest.of(state, job).select().expanded();
        if (chunks.size() != nodes.size()) {
            return Optional.of(ReasonCode.WRONG_ARRANGEMENT.reason());
        }
        for (int i = 0; i < chunks.size(); i++) {
            Node node = state.node(nodes.get(i)).orElse(null);
            if (node == null
                    || !(strictness == Strictness.QRUN_ON_NAMED_NODES
                            ? node.up() && !node.power().isAsleep()
                            : node.acceptsJobs())
                    || (strictness != Strictness.QRUN_ON_NAMED_NODES
                            && job.failedStarts().avoids(node.name()))
                    || !mayUse(node)
                    || !NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(job.spec()))) {
                return Optional.of(Optional.ofNullable(node)
                        .flatMap(known -> UnreadableConfigCheck.checkNode(state, known))
                        .orElse(new Reason.NodeUnusable(nodes.get(i))));
            }
            Optional<Reason> refusal = placeChunk(chunks.get(i), node);
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }

    private boolean mayUse(Node node) {
        if (state.reservations().ofQueue(job.queue()).isPresent()) {
            return state.reservations().reservedOnNode(job.queue(), node.name()).isPresent();
        }
        return lenderOf(node) == null
                ? NodeFit.serves(state, node, state.queueOf(job))
                : strictness == Strictness.FULL
                        && LoanFit.whyCannotBorrow(state, job).isEmpty()
                        && LoanFit.isLendable(state, node)
                        && LoanFit.isSpare(state, node)
                        && PartitionAccess.admits(
                                state, node.partition(), job.spec().owner());
    }

    /** A maintenance reservation can have nodes of any partition without borrowing them. */
    private @Nullable String lenderOf(Node node) {
        return node.partition().equals(state.queueOf(job).partition())
                        || state.reservations().ofQueue(job.queue()).isPresent()
                ? null
                : node.partition();
    }

    private Optional<Reason> placeChunk(Resources chunk, Node node) {
        Placement.Exclusion exclusion = NodeFit.exclusion(
                node.settings().get(Node.SHARING), job.request().place());
        if (!NodeFit.allowsExclusion(state, node, exclusion)) {
            return Optional.of(ReasonCode.NODES_IN_USE.reason());
        }
        Resources available = node.available();
        Resources assigned = assignedByNode.getOrDefault(
                node.name(), state.nodeLoad(node.name()).assigned());
        Resources taken = NodeFit.consumables(state.catalog(), chunk, parts.isEmpty());
        Optional<Reason> refusal = NodeFit.mismatch(available, NodeFit.nonConsumables(state.catalog(), chunk))
                .or(() -> NodeFit.shortfall(
                        available, strictness == Strictness.QRUN_ON_NAMED_NODES ? Resources.NONE : assigned, taken));
        if (refusal.isEmpty()) {
            int slot = state.hostLoad(node.host()).nextFreeSlot(nextSlotByHost.getOrDefault(node.host(), 0));
            nextSlotByHost.put(node.host(), slot + 1);
            assignedByNode.put(node.name(), assigned.plus(taken));
            parts.add(new Placement.Part(node.name(), node.host(), slot, taken, exclusion, lenderOf(node), null)
                    .withChargeRate(node.chargeRate()));
        }
        return refusal;
    }

    private Optional<Reason> checkArrangement() {
        if (strictness != Strictness.QRUN_ON_NAMED_NODES
                && !ArrangementFit.isSatisfied(state, job.request().place(), parts)) {
            return Optional.of(ReasonCode.WRONG_ARRANGEMENT.reason());
        }
        return LoanFit.isWithinLendingLimits(state, parts)
                ? Optional.empty()
                : Optional.of(ReasonCode.LOAN_LIMIT.reason());
    }
}
