package org.partita.sched.timeline;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.job.Placement;
import org.partita.core.value.Resources;

/** What a job takes from each track. It is filled once, before it joins a span. */
public final class Claims {
    private final Map<Track, Amounts> byTrack = new LinkedHashMap<>(4);
    private final List<Berth> berths = new ArrayList<>(1);
    private final List<Host> hosts = new ArrayList<>(1);
    private boolean excludesHosts;

    public void onBerth(Berth berth, Resources taken, Placement.Exclusion exclusion) {
        onBerth(berth, taken, Dimensions.seatsOnNode(exclusion));
    }

    void onBerth(Berth berth, Resources taken, long seats) {
        if (add(berth.track(), berth.dimensions().of(seatsLeft(berth.track(), seats), taken))) {
            berths.add(berth);
        }
        if (berth.tenure() instanceof Tenure.Reserved reserved) {
            // What the reservation did not ask for comes from the node at large.
            onBerth(reserved.whole(), taken.except(reserved.share()), 0);
        }
    }

    public void onHost(Host host, Placement.Exclusion exclusion) {
        excludesHosts |= exclusion == Placement.Exclusion.HOST;
        if (add(host.track(), new Amounts(seatsLeft(host.track(), Dimensions.seatsOnHost(exclusion))))) {
            hosts.add(host);
        }
    }

    public void onPool(Pool pool, Resources pooled) {
        add(pool.track(), pool.amountsOf(pooled));
    }

    public void onAllowance(Allowance.Draw draw) {
        add(draw.allowance().track(), draw.amounts());
    }

    public boolean fitDuring(Window window) {
        return byTrack.entrySet().stream()
                .allMatch(claim -> claim.getKey().freeDuring(window).covers(claim.getValue()));
    }

    /** Whether a reservation to come has any of the same nodes or pools. Such claims must end at their walltime. */
    public boolean meetReservations() {
        return byTrack.keySet().stream().anyMatch(Track::isReserved);
    }

    /** Whether more is held now than there is, of anything that they take from. */
    public boolean isOverdrawn() {
        return byTrack.keySet().stream()
                .anyMatch(track -> track.freeDuring(Window.PRESENT).hasDebt());
    }

    /** When a top job or a reservation next starts on any of their tracks; Long.MAX_VALUE if none does. */
    public long firstStartFrom(long time) {
        return byTrack.keySet().stream()
                .mapToLong(track -> track.firstStartFrom(time))
                .reduce(Long.MAX_VALUE, Math::min);
    }

    /** The guests on their nodes, and on the hosts that they want for themselves. */
    public Stream<Guest> guests() {
        return (excludesHosts ? hosts.stream().flatMap(host -> host.berths().stream()) : berths.stream())
                .flatMap(berth -> berth.guests().stream());
    }

    /** Their nodes that are not awake. */
    public Stream<Berth> sleepers() {
        return berths.stream().filter(Berth::sleeps);
    }

    /** Whether guests must leave, or nodes wake, before they can be had. */
    public boolean areBurdened() {
        return guests().findAny().isPresent() || sleepers().findAny().isPresent();
    }

    public boolean areNothing() {
        return byTrack.values().stream().allMatch(Amounts::isZero);
    }

    /** Whether both take something from one node, pool or limit. */
    public boolean meet(Claims other) {
        return !Collections.disjoint(byTrack.keySet(), other.byTrack.keySet());
    }

    /** The top jobs and reservations that leave too little for these claims during a window. */
    public LongStream bookingsInTheWay(Window window) {
        return byTrack.entrySet().stream()
                .flatMapToLong(claim -> claim.getKey().jobsDelayedBy(claim.getValue(), window));
    }

    /** Visits the nodes that may have more room in a window that starts when these claims end. */
    public void forEachRelieved(Window window, Consumer<Berth> action) {
        berths.forEach(action);
        for (Host host : hosts) {
            if (excludesHosts
                    || host.track().freeDuring(window).equals(host.track().capacity())) {
                host.berths().forEach(action);
            }
        }
    }

    Map<Track, Amounts> byTrack() {
        return byTrack;
    }

    List<Berth> berths() {
        return berths;
    }

    /** Chunks of one job that exclude others do not exclude each other. */
    private long seatsLeft(Track track, long seats) {
        Amounts claimed = byTrack.get(track);
        return claimed == null ? seats : Math.min(seats, Dimensions.ALL_SEATS - claimed.get(Dimensions.SEATS));
    }

    private boolean add(Track track, Amounts amounts) {
        int before = byTrack.size();
        byTrack.merge(track, amounts, Amounts::plus);
        return byTrack.size() > before;
    }
}
