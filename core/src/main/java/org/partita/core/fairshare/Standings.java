package org.partita.core.fairshare;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Sched;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.ShareTree;
import org.partita.core.state.ClusterState;

/** A scheduler's tree with usage on it. Whoever the tree does not name joins the group "unknown", with one share. */
public final class Standings {
    private final Map<String, Share> byName = new HashMap<>();
    private final Map<String, Share> namesakes = new HashMap<>();
    private final Share root = add(ShareTree.ROOT, 0, -1, null);
    private final Share unknown;

    public Standings(ShareTree tree, int unknownShares, Map<String, Double> usage) {
        unknown = add(ShareTree.UNKNOWN, 1, unknownShares, root);
        tree.entries().forEach(entry -> add(entry.name(), entry.id(), entry.shares(), byName.get(entry.parent())));
        usage.forEach((entity, amount) -> of(entity).add(amount > Ledger.LEAST ? amount : 0));
    }

    public static Standings of(ClusterState state, Sched sched, long now) {
        Settings policy = sched.settings();
        return new Standings(
                policy.find(PolicyAttributes.RESOURCE_GROUP).orElse(ShareTree.EMPTY),
                policy.get(PolicyAttributes.UNKNOWN_SHARES).intValue(),
                Ledger.of(state, sched, now).usage());
    }

    public Share root() {
        return root;
    }

    public Optional<Share> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Share require(String name) {
        return find(name).orElseThrow(() -> unknown(name));
    }

    public static Refusal unknown(String entity) {
        return new Refusal(ErrorCode.UNKNOWN_ENTITY, "Fairshare Entity " + entity + " does not exist.", null);
    }

    /** An entity's place, which is made if it has none. One that is named like a group does not get that group's. */
    public Share of(String entity) {
        Share named = find(entity).orElseGet(() -> add(entity, -1, 1, unknown));
        return named.isGroup() ? namesakes.computeIfAbsent(entity, name -> new Share(name, -1, 1, unknown)) : named;
    }

    private Share add(String name, int id, int shares, @Nullable Share parent) {
        Share share = new Share(name, id, shares, parent);
        byName.put(name, share);
        return share;
    }
}
