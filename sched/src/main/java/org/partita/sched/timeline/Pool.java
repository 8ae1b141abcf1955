package org.partita.sched.timeline;

import java.util.List;
import java.util.Optional;
import org.partita.core.fit.Offers;
import org.partita.core.fit.Reason;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Quantity;
import org.partita.core.value.Resources;

/** What the running jobs of a queue, or of the whole server, may hold together. */
public final class Pool {
    private final Reason.Level level;
    private final Resources limits;
    private final Dimensions dimensions;
    private final Track track;
    /** What the jobs that see it this way have reserved, and so do not take again. */
    private final Resources reserved;

    private Pool(Reason.Level level, Resources limits) {
        this.level = level;
        this.limits = limits;
        dimensions = new Dimensions(List.copyOf(limits.values().keySet()));
        reserved = Resources.NONE;
        track = new Track(amountsOf(limits));
    }

    private Pool(Pool whole, Resources reserved) {
        level = whole.level;
        limits = whole.limits;
        dimensions = whole.dimensions;
        track = whole.track;
        this.reserved = reserved;
    }

    /** The same pool, as the jobs of a running reservation draw on it. */
    Pool beside(Resources ofReservation) {
        return new Pool(this, ofReservation);
    }

    /** There is no pool where nothing is limited. */
    static Optional<Pool> of(Catalog catalog, Reason.Level level, Resources available) {
        Resources limits = catalog.filter(available, ResourceDef::isPooled);
        return limits.isEmpty() ? Optional.empty() : Optional.of(new Pool(level, limits));
    }

    public boolean hasRoom(Resources pooled, Window window) {
        return track.freeDuring(window).covers(amountsOf(pooled));
    }

    /** The first resource of which too little is free now. */
    public Optional<Reason> shortfall(Resources pooled) {
        Amounts free = track.freeDuring(Window.PRESENT);
        for (String name : limits.values().keySet()) {
            long left = Math.max(0, free.get(dimensions.indexOf(name)));
            if (!reserved.has(name) && pooled.get(name) instanceof Quantity asked && asked.amount() > left) {
                return Optional.of(Offers.shortfall(level, name, asked, limits.get(name), limits.amount(name) - left));
            }
        }
        return Optional.empty();
    }

    Track track() {
        return track;
    }

    Amounts amountsOf(Resources pooled) {
        return dimensions.of(0, pooled.except(reserved));
    }
}
