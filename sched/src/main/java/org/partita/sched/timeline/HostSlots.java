package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The node slots of one machine. Its capacity profile counts only sharing units, for exclhost. */
public final class HostSlots {
    private final CapacityProfile profile =
            new CapacityProfile(new ResourceVector(ResourceDimensions.ALL_SHARING_UNITS));
    private final List<NodeSlot> nodeSlots = new ArrayList<>(1);

    HostSlots() {}

    public CapacityProfile profile() {
        return profile;
    }

    /** Returns the slots in the order in which they are filled. */
    public List<NodeSlot> nodeSlots() {
        return Collections.unmodifiableList(nodeSlots);
    }

    void add(NodeSlot nodeSlot) {
        nodeSlots.add(nodeSlot);
    }
}
