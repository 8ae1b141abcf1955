package org.partita.core.fairshare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.policy.ShareTree;

/** One node of a fairshare tree, with PBS's arithmetic. */
public final class Share {
    private final String name;
    private final int id;
    private final int shares;
    private final @Nullable Share parent;
    private final List<Share> path;
    private final List<Share> children = new ArrayList<>();
    private long childShares;

    /** The sum of the usage at and below it, leaving out those who have none but the 1 that all start with. */
    private double used;

    Share(String name, int id, int shares, @Nullable Share parent) {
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

    /** Who goes first: from the root down, the first of two branches that has used less for its share. */
    public static int compare(Share a, Share b) {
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

    public Optional<Share> parent() {
        return Optional.ofNullable(parent);
    }

    /** From the root to this. */
    public List<Share> path() {
        return path;
    }

    public List<Share> children() {
        return Collections.unmodifiableList(children);
    }

    public boolean isGroup() {
        return !children.isEmpty() || name.equals(ShareTree.UNKNOWN);
    }

    /** False for an entity that is there only because it has jobs or usage. */
    public boolean isNamedByTree() {
        return id >= 0;
    }

    public double usage() {
        return isGroup() ? Ledger.LEAST + used : Math.max(Ledger.LEAST, used);
    }

    /** The part of the machine that it is meant to get, from 0 to 1: fairshare_perc. */
    public double target() {
        return parent == null ? 1 : parent.target() * amongSiblings(parent);
    }

    /** Infinite for one that has no share. */
    public double usagePerShare() {
        return usage() / target();
    }

    /** Its part of all usage, moved towards its parent's by its part of their shares: fairshare_tree_usage. */
    public double treeUsage() {
        double own = usage() / path.get(0).usage();
        return parent == null || parent.parent == null ? own : own + (parent.treeUsage() - own) * amongSiblings(parent);
    }

    /** 0.5 on target, towards 1 below it and towards 0 above: fairshare_factor. */
    public double factor() {
        return target() == 0 ? 0 : Math.pow(2, -treeUsage() / target());
    }

    public boolean isOverTarget() {
        return used / path.get(0).usage() > target();
    }

    /** Counts more usage here and in every group above. */
    public void add(double amount) {
        path.forEach(share -> share.used += amount);
    }

    private double amongSiblings(Share group) {
        return shares == 0 ? 0 : (double) shares / (double) group.childShares;
    }
}
