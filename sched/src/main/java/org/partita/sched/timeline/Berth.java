package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Node;
import org.partita.core.cluster.Power;
import org.partita.core.fit.NodeFit;
import org.partita.core.job.Placement;
import org.partita.core.request.Place;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Resources;

/** A node as the planner holds it. One that is reserved or can be borrowed has a berth for each of those too. */
public final class Berth {
    private final int index;
    private final Node node;
    private final Resources available;
    private final Host host;
    private final Dimensions dimensions;
    private final Track track;
    private final Node.Sharing sharing;
    private final Tenure tenure;
    private final List<Guest> guests = new ArrayList<>(0);
    private boolean usable;
    private Power.Phase phase = Power.Phase.AWAKE;

    Berth(int index, Node node, Tenure tenure, Host host, Dimensions dimensions) {
        this.index = index;
        this.node = node;
        this.host = host;
        this.tenure = tenure;
        this.dimensions = dimensions;
        available = node.available();
        track = new Track(dimensions.of(
                Dimensions.ALL_SEATS,
                tenure instanceof Tenure.Reserved reserved ? reserved.share().orElse(available) : available));
        sharing = node.settings().get(Node.SHARING);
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

    public Tenure tenure() {
        return tenure;
    }

    /** What it has free, given what any track has. */
    public Amounts free(Function<Track, Amounts> ofTrack) {
        Amounts own = ofTrack.apply(track);
        return tenure instanceof Tenure.Reserved reserved
                ? reserved.free(own, ofTrack.apply(reserved.whole().track()))
                : own;
    }

    /** Whether a top job is planned on it. */
    public boolean isBooked() {
        return track.isBooked();
    }

    /** Ranks what it takes to use it: nothing, a wait for it to wake, a wait for guests that are leaving, or an eviction. */
    public int burden() {
        if (!guests.isEmpty()) {
            return guests.stream().allMatch(Guest::isLeaving) ? 4 : 5;
        }
        return switch (phase) {
            case AWAKE -> 0;
            case WAKING -> 1;
            case ASLEEP -> 2;
            case FALLING_ASLEEP -> 3;
        };
    }

    public boolean sleeps() {
        return phase != Power.Phase.AWAKE;
    }

    List<Guest> guests() {
        return guests;
    }

    /** Whether it is in service and, if it is to be borrowed, on offer. */
    public boolean isUsable() {
        return usable;
    }

    /** A node that sleeps can be planned on, but nothing starts there. */
    public boolean isUsableNow() {
        return usable && !sleeps();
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

    void setPhase(Power.Phase phase) {
        this.phase = phase;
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
        return node.settings()
                .without(Node.STATE)
                .without(Node.OFFLINE_BY)
                .without(Node.COMMENT)
                .without(Node.POWEROFF_ELIGIBLE);
    }
}
