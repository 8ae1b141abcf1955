package org.partita.core.fit;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Job;
import org.partita.core.limit.LimitEntity;
import org.partita.core.request.Chunk;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/**
 * Refuses whatever is governed by an object that has the {@link UnreadableMark}. If even its scope was lost, the object
 * governs everything that its kind can.
 */
public final class UnreadableConfigCheck {
    private UnreadableConfigCheck() {}

    /** Returns a reason if an unreadable object keeps a job from starting on any node. */
    public static Optional<Reason> checkStart(ClusterState state, Job job) {
        return firstGoverning(state, object -> switch (object.kind()) {
            case SERVER -> true;
            case HOOK -> runsAt(object, HookEvent.EXECJOB_BEGIN) || runsAt(object, HookEvent.EXECJOB_END);
            case BUDGET -> appliesTo(state, (Budget) object, LimitEntity.allOf(job));
            case RESOURCE ->
                job.request().resources().has(object.name())
                        || job.request().select().chunks().stream()
                                .anyMatch(chunk -> chunk.resources().has(object.name()));
            default -> false;
        });
    }

    /** Returns a reason if an unreadable budget may apply to one of these users, groups or projects. */
    public static Optional<Reason> checkBudgets(ClusterState state, List<LimitEntity> holders) {
        return firstGoverning(state, object -> object instanceof Budget budget && appliesTo(state, budget, holders));
    }

    /** Returns a reason if an unreadable hook may run at this event. */
    public static Optional<Reason> checkHookEvent(ClusterState state, HookEvent event) {
        return firstGoverning(state, object -> object instanceof Hook && runsAt(object, event));
    }

    /** Returns a reason if an unreadable access rule may cover the node, which then admits nobody. */
    public static Optional<Reason> checkNode(ClusterState state, Node node) {
        return firstGoverning(
                state,
                object -> object instanceof AccessRule
                        && NodeFit.mismatch(node.available(), object.settings().resources(AccessRule.NODES_WITH))
                                .isEmpty());
    }

    /** Like {@link #checkNode}, for every node that the job could otherwise use. */
    public static Optional<Reason> checkNodesFor(ClusterState state, Job job) {
        if (state.unreadableObjects().isEmpty()) {
            return Optional.empty();
        }
        List<Resources> chunks =
                job.request().select().chunks().stream().map(Chunk::resources).toList();
        return state.nodes()
                .filter(node -> NodeFit.serves(state, node, state.queueOf(job))
                        && chunks.stream()
                                .anyMatch(chunk -> NodeFit.mismatch(
                                                node.available(), NodeFit.nonConsumables(state.catalog(), chunk))
                                        .isEmpty()))
                .flatMap(node -> checkNode(state, node).stream())
                .findFirst();
    }

    private static Optional<Reason> firstGoverning(ClusterState state, Predicate<ConfigObject> governs) {
        for (ConfigObject object : state.unreadableObjects()) {
            if (governs.test(object)) {
                return Optional.of(new Reason.UnreadableRule(UnreadableMark.subject(object)));
            }
        }
        return Optional.empty();
    }

    private static boolean runsAt(ConfigObject hook, HookEvent event) {
        return hook.settings().get(Hook.ENABLED)
                && hook.settings()
                        .find(Hook.EVENT)
                        .map(events -> events.contains(event))
                        .orElse(true);
    }

    /**
     * A generic budget applies to those who have no budget of their own, and a project without a budget may count as no
     * project.
     */
    private static boolean appliesTo(ClusterState state, Budget budget, List<LimitEntity> holders) {
        List<LimitEntity> own = budget.entities();
        return own.isEmpty()
                || holders.stream()
                        .anyMatch(limitEntity -> own.contains(limitEntity)
                                || ((own.contains(limitEntity.generic())
                                                || (limitEntity.type() == LimitEntity.Type.PROJECT
                                                        && budget.coversNoProject()))
                                        && state.budgets().accountsOf(List.of(limitEntity)).stream()
                                                .noneMatch(budgetAccount -> budgetAccount
                                                        .budget()
                                                        .entities()
                                                        .contains(limitEntity))));
    }
}
