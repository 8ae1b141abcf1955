package org.partita.sched.timeline;

import java.util.List;
import java.util.Optional;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** The resources that the running jobs of a queue, or of the whole server, may use together. */
public final class ResourcePool {
    private final Reason.Level level;
    private final Resources limits;
    private final ResourceDimensions dimensions;
    private final CapacityProfile profile;
    /** For the jobs of a running reservation, the resources that it already holds and that they do not take again. */
    private final Resources reserved;

    private ResourcePool(Reason.Level level, Resources limits) {
        this.level = level;
        this.limits = limits;
        dimensions = new ResourceDimensions(List.copyOf(limits.values().keySet()));
        reserved = Resources.NONE;
        profile = new CapacityProfile(vectorOf(limits));
    }

    private ResourcePool(ResourcePool whole, Resources reserved) {
        level = whole.level;
        limits = whole.limits;
        dimensions = whole.dimensions;
        profile = whole.profile;
        this.reserved = reserved;
    }

    /** Returns a view of this pool for the jobs of a running reservation. */
    ResourcePool excludingReserved(Resources ofReservation) {
        return new ResourcePool(this, ofReservation);
    }

    /** Returns empty if no pooled resource is limited. */
    static Optional<ResourcePool> of(ResourceCatalog catalog, Reason.Level level, Resources available) {
        Resources limits = catalog.filter(available, ResourceDef::isPooled);
        return limits.isEmpty() ? Optional.empty() : Optional.of(new ResourcePool(level, limits));
    }

    public boolean hasRoom(Resources pooled, TimeWindow window) {
        return profile.freeDuring(window).covers(vectorOf(pooled));
    }

    /** Returns the shortfall of the first resource of which too little is free now. */
    public Optional<Reason> shortfall(Resources pooled) {
        ResourceVector free = profile.freeDuring(TimeWindow.PRESENT);
        for (String name : limits.values().keySet()) {
            long left = Math.max(0, free.get(dimensions.indexOf(name)));
            if (!reserved.has(name) && pooled.get(name) instanceof Quantity asked && asked.amount() > left) {
                return Optional.of(
                        ResourceMatcher.shortfall(level, name, asked, limits.get(name), limits.amount(name) - left));
            }
        }
        return Optional.empty();
    }

    CapacityProfile profile() {
        return profile;
    }

    ResourceVector vectorOf(Resources pooled) {
        return dimensions.vectorOf(0, pooled.except(reserved));
    }
}
