package org.partita.core.state;

/** A cluster state as its one owner holds it. Code that only reads takes a {@link ClusterState}. */
public final class MutableClusterState extends ClusterState {
    @Override
    public void apply(Change change) {
        super.apply(change);
    }
}
