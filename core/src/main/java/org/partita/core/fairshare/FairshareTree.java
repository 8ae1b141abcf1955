package org.partita.core.fairshare;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.policy.FairshareTreeSpec;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.state.ClusterState;

/**
 * A scheduler's fairshare tree with the current usage on it. An entity that resource_group does not name joins the
 * group "unknown", with one share.
 */
public final class FairshareTree {
    private final Map<String, FairshareNode> byName = new HashMap<>();
    private final Map<String, FairshareNode> entitiesNamedLikeGroups = new HashMap<>();
    private final FairshareNode root = add(FairshareTreeSpec.ROOT, 0, -1, null);
    private final FairshareNode unknown;

    public FairshareTree(FairshareTreeSpec tree, int unknownShares, Map<String, Double> usage) {
        unknown = add(FairshareTreeSpec.UNKNOWN, 1, unknownShares, root);
        tree.entries().forEach(entry -> add(entry.name(), entry.id(), entry.shares(), byName.get(entry.parent())));
        usage.forEach((entity, amount) -> of(entity).addUsage(amount > FairshareUsage.MIN_USAGE ? amount : 0));
    }

    public static FairshareTree of(ClusterState state, Sched sched, long now) {
        Settings policy = sched.settings();
        return new FairshareTree(
                policy.find(PolicyAttributes.RESOURCE_GROUP).orElse(FairshareTreeSpec.EMPTY),
                policy.get(PolicyAttributes.UNKNOWN_SHARES).intValue(),
                FairshareUsage.of(state, sched, now).usage());
    }

    public FairshareNode root() {
        return root;
    }

    public Optional<FairshareNode> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public FairshareNode require(String name) {
        return find(name).orElseThrow(() -> unknown(name));
    }

    public static Refusal unknown(String entity) {
        return new Refusal(ErrorCode.UNKNOWN_ENTITY, "Fairshare Entity " + entity + " does not exist.", null);
    }

    /**
     * Returns an entity's node, creating it if needed. An entity with the same name as a group gets a separate node.
     */
    public FairshareNode of(String entity) {
        FairshareNode named = find(entity).orElseGet(() -> add(entity, -1, 1, unknown));
        return named.isGroup()
                ? entitiesNamedLikeGroups.computeIfAbsent(entity, name -> new FairshareNode(name, -1, 1, unknown))
                : named;
    }

    private FairshareNode add(String name, int id, int shares, @Nullable FairshareNode parent) {
        FairshareNode node = new FairshareNode(name, id, shares, parent);
        byName.put(name, node);
        return node;
    }
}
