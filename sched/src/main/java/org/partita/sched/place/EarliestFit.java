package org.partita.sched.place;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.IntUnaryOperator;
import org.partita.sched.policy.QueueHours;
import org.partita.sched.timeline.NodeIndex;
import org.partita.sched.timeline.NodeSlot;
import org.partita.sched.timeline.PlannedDuration;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.TimelineSpan;

/**
 * Finds the earliest time at which a job fits for its whole duration, as backfilling needs for a top job.
 *
 * <p>Resources become free only when a span ends, so only those times need to be tried, each moved forward to the next
 * time that the queue's hours allow. The search sweeps over the timeline's spans in order of their ends. It keeps a
 * count of how many chunks the nodes could take, and at each end recounts only the nodes that the span frees. The
 * costly placement search runs only when the counts, pools and run limits allow a fit, and it prefers busy nodes.
 */
public final class EarliestFit {
    /**
     * When and where a job can run.
     *
     * @param startIsKnown false if the start comes after the assumed end of a job that has no walltime
     */
    public record TimeSlot(TimeWindow window, boolean startIsKnown, NodeAssignment assignment) {}

    /**
     * The counters only serve to avoid searches, and a select can have thousands of chunk groups, so their number is
     * capped.
     */
    private static final int MAX_COUNTERS = 8;

    /**
     * Booking the nodes that are busy anyway leaves the idle ones to jobs of any length. Before that, the order avoids
     * nodes that have guests or are powered off.
     */
    private static final Comparator<NodeSlot> BUSIEST_FIRST = Comparator.comparingInt(NodeSlot::disruptionRank)
            .thenComparingLong(NodeSlot::idleCpus)
            .thenComparingInt(NodeSlot::index);

    private final NodeIndex nodeIndex;
    private final ResourceDemand demand;
    private final PlannedDuration duration;
    private final QueueHours hours;
    private final List<ChunkFitCounter> counters;
    private TimeWindow window;
    private NodeAvailability availability;
    private boolean startIsKnown = true;

    private EarliestFit(
            NodeIndex nodeIndex, ResourceDemand demand, PlannedDuration duration, QueueHours hours, long from) {
        this.nodeIndex = nodeIndex;
        this.demand = demand;
        this.duration = duration;
        this.hours = hours;
        window = new TimeWindow(from, from + duration.seconds());
        availability = NodeAvailability.during(nodeIndex, window);
        counters = ChunkFitCounter.allOf(demand).limit(MAX_COUNTERS).toList();
    }

    /** Searches from the next second on, which is when every job that is past its walltime is assumed to end. */
    public static Optional<TimeSlot> after(
            long now, Timeline timeline, ResourceDemand demand, PlannedDuration duration, QueueHours hours) {
        OptionalLong from = hours.firstStart(now + 1, duration.maxSeconds());
        return from.isEmpty()
                ? Optional.empty()
                : new EarliestFit(timeline.nodeIndex(), demand, duration, hours, from.getAsLong())
                        .sweep(timeline.spansByEnd());
    }

    private Optional<TimeSlot> sweep(Collection<TimelineSpan> byEnd) {
        countNodesFreeNow();
        nodeIndex.poweredOffSlots().forEach(this::recount);
        for (TimelineSpan span : byEnd) {
            if (span.window().until() > window.from()) {
                Optional<TimeSlot> timeSlot = tryWindow();
                OptionalLong next = hours.firstStart(span.window().until(), duration.maxSeconds());
                if (timeSlot.isPresent() || next.isEmpty()) {
                    return timeSlot;
                }
                window = new TimeWindow(next.getAsLong(), next.getAsLong() + duration.seconds());
                availability = NodeAvailability.during(nodeIndex, window);
            }
            startIsKnown &= span.endIsKnown();
            span.claims().forEachFreedSlot(window, this::recount);
        }
        return tryWindow();
    }

    private void countNodesFreeNow() {
        ChunkGroup least = demand.lowerBound();
        IntUnaryOperator next = from -> nodeIndex.freeNow().next(least.matchingNodes(), from, least.need());
        for (int at = next.applyAsInt(0); at >= 0; at = next.applyAsInt(at + 1)) {
            recount(nodeIndex.nodeSlot(at));
        }
    }

    private void recount(NodeSlot nodeSlot) {
        counters.forEach(counter -> counter.recount(nodeSlot, availability));
    }

    private Optional<TimeSlot> tryWindow() {
        if (!countsAllowFit() || !demand.fitsPools(window)) {
            return Optional.empty();
        }
        // Since a node was counted, the window may have moved forward into the spans of other top jobs.
        counters.forEach(counter -> counter.recountAll(availability));
        if (!countsAllowFit()) {
            return Optional.empty();
        }
        List<NodeSlot> nodeSlots =
                counters.get(0).slotsWithRoom().sorted(BUSIEST_FIRST).toList();
        return new PlacementSetSearch(demand, availability, CandidateNodes.of(nodeSlots))
                .run()
                .map(assignment -> new TimeSlot(window, startIsKnown, assignment));
    }

    private boolean countsAllowFit() {
        for (ChunkFitCounter counter : counters) {
            if (!counter.isEnough()) {
                return false;
            }
        }
        return true;
    }
}
