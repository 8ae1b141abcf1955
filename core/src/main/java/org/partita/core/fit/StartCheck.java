package org.partita.core.fit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.cluster.Node;
import org.partita.core.job.Dependency;
import org.partita.core.job.Job;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobState;
import org.partita.core.job.Placement;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** The whole rule for whether a job may start now on given nodes. The server applies it to every proposal. */
public final class StartCheck {
    /** The answer. */
    public sealed interface Result {}

    /** It may, and this is what it takes. */
    public record Fits(Placement placement) implements Result {}

    /** It may not. */
    public record Refused(Reason reason) implements Result {}

    /** How much of the rule applies. */
    public enum Rigour {
        FULL,
        /** An operator's start passes run limits and a stopped queue, and borrows nothing. */
        OUT_OF_TURN,
        /** One on nodes that the operator names also takes them offline or full, and in any arrangement. */
        BY_HAND
    }

    private final Rigour rigour;
    private final ClusterState state;
    private final Job job;
    private final long now;
    private final List<Placement.Part> parts = new ArrayList<>();
    private final Map<String, Resources> assignedByNode = new HashMap<>();
    private final Map<String, Integer> nextSlotByHost = new HashMap<>();

    private StartCheck(ClusterState state, Job job, long now, Rigour rigour) {
        this.rigour = rigour;
        this.now = now;
        this.state = state;
        this.job = job;
    }

    /** Checks a start that names one node for each chunk, in the order of the select. */
    public static Result check(ClusterState state, Job job, List<String> nodes, long now) {
        return check(state, job, nodes, now, Rigour.FULL);
    }

    public static Result check(ClusterState state, Job job, List<String> nodes, long now, Rigour rigour) {
        StartCheck check = new StartCheck(state, job, now, rigour);
        return check.ofJob()
                .or(() -> UnreadableFit.ofStart(state, job))
                .or(() -> rigour == Rigour.FULL
                        ? ArrayFit.check(state, job, 0).or(() -> PoolFit.check(state, job))
                        : PoolFit.ofResources(state, job))
                .or(() -> check.ofChunks(nodes))
                .or(check::ofArrangement)
                .or(() -> ReservedFit.check(state, job, check.parts, now))
                .<Result>map(Refused::new)
                .orElseGet(check::ofBudgets);
    }

    private Result ofBudgets() {
        Placement placement = ChargeRule.forJob(state, job, parts);
        return BudgetFit.check(state, job, placement.chargedFor())
                .<Result>map(Refused::new)
                .orElseGet(() -> new Fits(placement));
    }

    private Optional<Reason> ofJob() {
        // A rival in a runone set may have started earlier in the same proposal.
        boolean outrun = job.dependencies().named().stream()
                .anyMatch(rival ->
                        state.dependents().verdict(JobIds.numberOf(job.id()), rival) == Dependency.Verdict.FAILED);
        if (!(job.state() instanceof JobState.Queued) || job.isArray() || outrun) {
            return Optional.of(Obstacle.NOT_QUEUED.reason());
        }
        boolean passesStop = rigour != Rigour.FULL
                && state.reservations().ofQueue(job.queue()).isEmpty();
        return (passesStop || state.queueOf(job).isStarted())
                        && now < state.reservations().endFor(job.queue())
                ? Optional.empty()
                : Optional.of(Obstacle.QUEUE_STOPPED.reason());
    }

    private Optional<Reason> ofChunks(List<String> nodes) {
        List<Resources> chunks = Scheduled.request(state, job).select().expanded();
        if (chunks.size() != nodes.size()) {
            return Optional.of(Obstacle.WRONG_ARRANGEMENT.reason());
        }
        for (int i = 0; i < chunks.size(); i++) {
            Node node = state.node(nodes.get(i)).orElse(null);
            if (node == null
                    || !(rigour == Rigour.BY_HAND ? node.up() && !node.power().sleeps() : node.takesJobs())
                    || (rigour != Rigour.BY_HAND && job.failedStarts().avoids(node.name()))
                    || !mayUse(node)
                    || !NodeFit.acls(state, node).stream().allMatch(acl -> acl.admits(job.spec()))) {
                return Optional.of(Optional.ofNullable(node)
                        .flatMap(known -> UnreadableFit.ofNode(state, known))
                        .orElse(new Reason.NodeUnusable(nodes.get(i))));
            }
            Optional<Reason> refusal = place(chunks.get(i), node);
            if (refusal.isPresent()) {
                return refusal;
            }
        }
        return Optional.empty();
    }

    private boolean mayUse(Node node) {
        if (state.reservations().ofQueue(job.queue()).isPresent()) {
            return state.reservations().share(job.queue(), node.name()).isPresent();
        }
        return lenderOf(node) == null
                ? NodeFit.serves(state, node, state.queueOf(job))
                : rigour == Rigour.FULL
                        && LoanFit.barsJob(state, job).isEmpty()
                        && LoanFit.isLendable(state, node)
                        && LoanFit.isSpare(state, node)
                        && PartitionAccess.admits(
                                state, node.partition(), job.spec().owner());
    }

    /** A maintenance reservation has nodes of any partition without borrowing them. */
    private @Nullable String lenderOf(Node node) {
        return node.partition().equals(state.queueOf(job).partition())
                        || state.reservations().ofQueue(job.queue()).isPresent()
                ? null
                : node.partition();
    }

    private Optional<Reason> place(Resources chunk, Node node) {
        Placement.Exclusion exclusion = NodeFit.exclusion(
                node.settings().get(Node.SHARING), job.request().place());
        if (!NodeFit.seats(state, node, exclusion)) {
            return Optional.of(Obstacle.NODES_IN_USE.reason());
        }
        Resources available = node.available();
        Resources assigned = assignedByNode.getOrDefault(
                node.name(), state.nodeLoad(node.name()).assigned());
        Resources taken = NodeFit.taken(state.catalog(), chunk, parts.isEmpty());
        Optional<Reason> refusal = NodeFit.mismatch(available, NodeFit.matched(state.catalog(), chunk))
                .or(() -> NodeFit.shortfall(available, rigour == Rigour.BY_HAND ? Resources.NONE : assigned, taken));
        if (refusal.isEmpty()) {
            int slot = state.hostLoad(node.host()).freeSlot(nextSlotByHost.getOrDefault(node.host(), 0));
            nextSlotByHost.put(node.host(), slot + 1);
            assignedByNode.put(node.name(), assigned.plus(taken));
            parts.add(new Placement.Part(node.name(), node.host(), slot, taken, exclusion, lenderOf(node), null)
                    .chargedAs(node.chargeRate()));
        }
        return refusal;
    }

    private Optional<Reason> ofArrangement() {
        if (rigour != Rigour.BY_HAND && !Arrangement.holds(state, job.request().place(), parts)) {
            return Optional.of(Obstacle.WRONG_ARRANGEMENT.reason());
        }
        return LoanFit.keepsLimits(state, parts) ? Optional.empty() : Optional.of(Obstacle.LOAN_LIMIT.reason());
    }
}
