package org.partita.sched.timeline;

import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;

/** A node as the planner holds it. */
public final class Berth {
    private final int index;
    private final Node node;
    private final Resources available;
    private final Host host;
    private final Dimensions dimensions;
    private final Track track;
    private final Node.Sharing sharing;
    private boolean usable;

    Berth(int index, Node node, Host host, Dimensions dimensions) {
        this.index = index;
        this.node = node;
        this.host = host;
        this.dimensions = dimensions;
        available = node.available();
        track = new Track(dimensions.of(Dimensions.ALL_SEATS, available));
        sharing = node.settings().get(Node.SHARING);
        usable = node.takesJobs();
    }

    /** Its place in the order in which nodes are filled. */
    public int index() {
        return index;
    }

    /** The node as it was when the fleet was made. Ask {@link #isUsable} for its state. */
    public Node node() {
        return node;
    }

    public Resources available() {
        return available;
    }

    public Host host() {
        return host;
    }

    public Track track() {
        return track;
    }

    /** Whether it is up and not offline. */
    public boolean isUsable() {
        return usable;
    }

    /** What a job with this place keeps other jobs away from when it is here. */
    public Placement.Exclusion exclusion(Place place) {
        return NodeFit.exclusion(sharing, place);
    }

    /** The CPUs that another job could have now. */
    public long idleCpus() {
        Amounts free = track.freeDuring(Window.PRESENT);
        return free.get(Dimensions.SEATS) > 0 ? free.get(dimensions.indexOf(BuiltIn.NCPUS)) : 0;
    }

    Dimensions dimensions() {
        return dimensions;
    }

    void setUsable(boolean usable) {
        this.usable = usable;
    }

    /** Whether a newer record differs in nothing that placement depends on, apart from its state. */
    boolean isShapedLike(Node other) {
        return available.equals(other.available())
                && (node.hardware() == null) == (other.hardware() == null)
                && shapeOf(node).equals(shapeOf(other));
    }

    private static Settings shapeOf(Node node) {
        return node.settings().without(Node.STATE).without(Node.COMMENT);
    }
}
