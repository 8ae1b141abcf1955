package org.partita.core.fairshare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.policy.FairshareTreeSpec;

/** One node of a fairshare tree. The formulas are those of PBS. */
public final class FairshareNode {
    private final String name;
    private final int id;
    private final int shares;
    private final @Nullable FairshareNode parent;
    private final List<FairshareNode> path;
    private final List<FairshareNode> children = new ArrayList<>();
    private long childShares;

    /** The total usage at and below this node, leaving out entities that have only the initial usage of 1. */
    private double used;

    FairshareNode(String name, int id, int shares, @Nullable FairshareNode parent) {
        this.name = name;
        this.id = id;
        this.shares = shares;
        this.parent = parent;
        path = Stream.concat(parent == null ? Stream.empty() : parent.path.stream(), Stream.of(this))
                .toList();
        if (parent != null) {
            parent.children.add(this);
            parent.childShares += shares;
        }
    }

    /**
     * Orders two nodes by fairshare priority. Their paths are compared from the root down, and at the first level where
     * they differ, the lower usage per share goes first.
     */
    public static int compare(FairshareNode a, FairshareNode b) {
        for (int level = 1; level < Math.min(a.path.size(), b.path.size()); level++) {
            int order = Double.compare(
                    a.path.get(level).usagePerShare(), b.path.get(level).usagePerShare());
            if (order != 0) {
                return order;
            }
        }
        return 0;
    }

    public String name() {
        return name;
    }

    public int id() {
        return id;
    }

    public int shares() {
        return shares;
    }

    public Optional<FairshareNode> parent() {
        return Optional.ofNullable(parent);
    }

    /** The nodes from the root to this one. */
    public List<FairshareNode> path() {
        return path;
    }

    public List<FairshareNode> children() {
        return Collections.unmodifiableList(children);
    }

    public boolean isGroup() {
        return !children.isEmpty() || name.equals(FairshareTreeSpec.UNKNOWN);
    }

    /** False for an entity that is in the tree only because it has jobs or usage. */
    public boolean isInResourceGroup() {
        return id >= 0;
    }

    public double usage() {
        return isGroup() ? FairshareUsage.MIN_USAGE + used : Math.max(FairshareUsage.MIN_USAGE, used);
    }

    /** The fraction of the machine that this node is entitled to, from 0 to 1 (fairshare_perc). */
    public double target() {
        return parent == null ? 1 : parent.target() * fractionAmongSiblings(parent);
    }

    /** Infinite for a node that has no shares. */
    public double usagePerShare() {
        return usage() / target();
    }

    /**
     * This node's fraction of all usage, moved towards its parent's in proportion to its fraction of its siblings'
     * shares (fairshare_tree_usage).
     */
    public double treeUsage() {
        double own = usage() / path.get(0).usage();
        return parent == null || parent.parent == null
                ? own
                : own + (parent.treeUsage() - own) * fractionAmongSiblings(parent);
    }

    /** The fairshare_factor: 0.5 when usage is on target, nearer 1 when it is below, and nearer 0 when it is above. */
    public double factor() {
        return target() == 0 ? 0 : Math.pow(2, -treeUsage() / target());
    }

    public boolean isOverTarget() {
        return used / path.get(0).usage() > target();
    }

    /** Adds usage to this node and to every group above it. */
    public void addUsage(double amount) {
        path.forEach(node -> node.used += amount);
    }

    private double fractionAmongSiblings(FairshareNode group) {
        return shares == 0 ? 0 : (double) shares / (double) group.childShares;
    }
}
