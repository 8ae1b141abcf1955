package org.partita.core.fit;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.partita.core.cluster.AccessRule;
import org.partita.core.cluster.Budget;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.HookEvent;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.UnreadableMark;
import org.partita.core.job.Job;
import org.partita.core.limit.Holder;
import org.partita.core.request.Chunk;
import org.partita.core.state.ClusterState;
import org.partita.core.value.Resources;

/** What the objects that are {@link UnreadableMark} govern. One of which not even that is known governs all that its kind can. */
public final class UnreadableFit {
    private UnreadableFit() {}

    /** Why a job may not start on any node. */
    public static Optional<Reason> ofStart(ClusterState state, Job job) {
        return first(state, object -> switch (object.kind()) {
            case SERVER -> true;
            case HOOK -> runsAt(object, HookEvent.EXECJOB_BEGIN) || runsAt(object, HookEvent.EXECJOB_END);
            case BUDGET -> pays(state, (Budget) object, Holder.allOf(job));
            case RESOURCE ->
                job.request().resources().has(object.name())
                        || job.request().select().chunks().stream()
                                .anyMatch(chunk -> chunk.resources().has(object.name()));
            default -> false;
        });
    }

    /** Why the budgets of these holders can take nothing more on. */
    public static Optional<Reason> ofBudgets(ClusterState state, List<Holder> holders) {
        return first(state, object -> object instanceof Budget budget && pays(state, budget, holders));
    }

    /** Why a request cannot pass its hooks. */
    public static Optional<Reason> ofEvent(ClusterState state, HookEvent event) {
        return first(state, object -> object instanceof Hook && runsAt(object, event));
    }

    /** Why a node admits nobody. */
    public static Optional<Reason> ofNode(ClusterState state, Node node) {
        return first(
                state,
                object -> object instanceof AccessRule
                        && NodeFit.mismatch(node.available(), object.settings().resources(AccessRule.NODES_WITH))
                                .isEmpty());
    }

    /** The same for any node that a job could otherwise have. */
    public static Optional<Reason> ofNodesFor(ClusterState state, Job job) {
        if (state.unreadable().isEmpty()) {
            return Optional.empty();
        }
        List<Resources> chunks =
                job.request().select().chunks().stream().map(Chunk::resources).toList();
        return state.nodes()
                .filter(node -> NodeFit.serves(state, node, state.queueOf(job))
                        && chunks.stream()
                                .anyMatch(chunk -> NodeFit.mismatch(
                                                node.available(), NodeFit.matched(state.catalog(), chunk))
                                        .isEmpty()))
                .flatMap(node -> ofNode(state, node).stream())
                .findFirst();
    }

    private static Optional<Reason> first(ClusterState state, Predicate<Configured> governs) {
        for (Configured object : state.unreadable()) {
            if (governs.test(object)) {
                return Optional.of(new Reason.UnreadableRule(UnreadableMark.subject(object)));
            }
        }
        return Optional.empty();
    }

    private static boolean runsAt(Configured hook, HookEvent event) {
        return hook.settings().get(Hook.ENABLED)
                && hook.settings()
                        .find(Hook.EVENT)
                        .map(events -> events.contains(event))
                        .orElse(true);
    }

    /** A generic budget is for those who have none of their own, and a project that has none may count as no project. */
    private static boolean pays(ClusterState state, Budget budget, List<Holder> holders) {
        List<Holder> own = budget.holders();
        return own.isEmpty()
                || holders.stream()
                        .anyMatch(holder -> own.contains(holder)
                                || ((own.contains(holder.generic())
                                                || (holder.type() == Holder.Type.PROJECT && budget.coversNoProject()))
                                        && state.budgets().of(List.of(holder)).stream()
                                                .noneMatch(purse ->
                                                        purse.budget().holders().contains(holder))));
    }
}
