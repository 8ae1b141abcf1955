package org.partita.sched.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.job.Job;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.JobIds;
import org.partita.core.request.ResourceRequest;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.wire.FromSched;
import org.partita.sched.order.Candidate;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.place.NodeAssignment;
import org.partita.sched.place.PlacementFinder;
import org.partita.sched.timeline.PlannedDuration;
import org.partita.sched.timeline.TimeWindow;
import org.partita.sched.timeline.Timeline;
import org.partita.sched.timeline.TimelineSpan;
import org.partita.sched.view.JobRequirements;
import org.partita.sched.view.PassContext;

/**
 * The starts, preemptions and top jobs of one pass. They are added to the timeline with an undo log, and removed again
 * when the plan is closed.
 */
public final class TentativePlan implements AutoCloseable {
    /** A top job and the time slot that is booked for it. */
    public record Booking(Candidate candidate, EarliestFit.TimeSlot timeSlot) {}

    /** Where and for how long a job can start now. */
    public record Fit(NodeAssignment assignment, PlannedDuration duration) {}

    /**
     * Bounds the cache of placement finders. Each has an index over all nodes, and a standing reservation can produce a
     * great many windows.
     */
    private static final int MAX_SPARE_FINDERS = 64;

    private final PassContext context;
    private final Timeline timeline;
    private final long now;
    private final Deque<Runnable> undoLog = new ArrayDeque<>();
    private final List<FromSched.Start> starts = new ArrayList<>();
    private final List<Booking> booked = new ArrayList<>();
    private final NavigableSet<Long> bookedStarts = new TreeSet<>();

    /**
     * A cache of placement finders by window. They rely on free resources only shrinking, so the cache is cleared
     * whenever a victim releases some.
     */
    private final Map<TimeWindow, PlacementFinder> finders = new HashMap<>();

    TentativePlan(PassContext context) {
        this.context = context;
        timeline = context.timeline();
        now = context.now();
    }

    /**
     * Returns where a job fits now without delaying a top job. A shrink-to-fit job gets the longest walltime that does.
     */
    public Optional<Fit> fit(JobRequirements requirements, Job job) {
        if (!isWithinHours(requirements)) {
            return Optional.empty();
        }
        if (!job.isPending() || !job.request().isShrinkToFit()) {
            return fit(requirements, requirements.duration());
        }
        long maxSeconds = Math.max(
                requirements.duration().seconds(),
                Math.min(
                        Math.min(requirements.hours().maxDurationFrom(now), requirements.reservationEnd() - now),
                        job.request().seconds(BuiltInResources.MAX_WALLTIME).orElse(ResourceRequest.FIVE_YEARS)));
        long[] ends = LongStream.concat(
                        LongStream.of(now + maxSeconds),
                        Stream.of(bookedStarts, timeline.reservedStarts())
                                .flatMap(times ->
                                        times
                                                .subSet(
                                                        now
                                                                + requirements
                                                                        .duration()
                                                                        .seconds(),
                                                        now + maxSeconds)
                                                .stream())
                                .mapToLong(Long::longValue))
                .sorted()
                .toArray();
        // A longer job fits nowhere that a shorter one does not, so a binary search finds the longest.
        Optional<Fit> longest = Optional.empty();
        int low = 0;
        int high = ends.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            Optional<Fit> fit = fit(requirements, PlannedDuration.exactly(ends[middle] - now));
            if (fit.isPresent()) {
                longest = fit;
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return longest;
    }

    /** Returns where a job fits now on its own partition's nodes, or else with borrowed ones. */
    Optional<Fit> fitOrBorrow(Candidate candidate) {
        return fit(candidate.requirements(), candidate.job())
                .or(() -> candidate.requirements().withBorrowedNodes().flatMap(wider -> fit(wider, candidate.job())));
    }

    /**
     * Returns the duration to use where a job may meet a reservation, which relies on its walltime and not on its
     * soft_walltime.
     */
    PlannedDuration reservationSafeDuration(JobRequirements requirements) {
        return timeline.reservedStarts().isEmpty()
                ? requirements.duration()
                : requirements.duration().withHardWalltime();
    }

    /** Whether prime time and dedicated time let a job start now. */
    boolean isWithinHours(JobRequirements requirements) {
        return requirements.duration().maxSeconds() <= requirements.hours().maxDurationFrom(now)
                && requirements.hours().whyClosedAt(now).isEmpty();
    }

    Optional<EarliestFit.TimeSlot> earliestSlot(Candidate candidate, boolean afterAllBooked) {
        JobRequirements requirements = candidate.requirements();
        long after = Math.max(
                arrayFullUntil(candidate.job()),
                afterAllBooked && !bookedStarts.isEmpty() ? bookedStarts.last() - 1 : now);
        Optional<EarliestFit.TimeSlot> timeSlot = EarliestFit.after(
                after, timeline, requirements.demand(), requirements.duration(), requirements.hours());
        return timeSlot.filter(found -> needsHardWalltime(requirements.duration(), found.assignment()))
                        .isPresent()
                ? EarliestFit.after(
                        after,
                        timeline,
                        requirements.demand(),
                        requirements.duration().withHardWalltime(),
                        requirements.hours())
                : timeSlot;
    }

    /**
     * Returns the part of a job's run that decides whether it can start now: up to the start of the last top job or
     * reservation that it would overlap. However many different walltimes there are, a pass sees only one such window
     * for each of those starts.
     */
    public TimeWindow conflictWindow(PlannedDuration duration) {
        long last = lastStartBefore(now + duration.seconds());
        return last == Long.MIN_VALUE ? TimeWindow.PRESENT : TimeWindow.fromNowUntil(last + 1);
    }

    public PlacementFinder finder(TimeWindow window) {
        if (finders.size() > bookedStarts.size() + MAX_SPARE_FINDERS) {
            finders.clear();
        }
        return finders.computeIfAbsent(
                window,
                absent -> window.hasBegun()
                        ? PlacementFinder.fromNow(timeline.nodeIndex(), window)
                        : PlacementFinder.during(timeline.nodeIndex(), window));
    }

    public List<FromSched.Start> starts() {
        return starts;
    }

    public List<Booking> booked() {
        return booked;
    }

    /** Starts a job if it fits now, and returns whether it did. */
    boolean start(Candidate candidate) {
        Optional<Fit> fit = fit(candidate.requirements(), candidate.job());
        fit.ifPresent(found -> start(candidate, found, List.of()));
        return fit.isPresent();
    }

    void start(Candidate candidate, Fit fit, List<FromSched.Victim> victims) {
        addSpan(new TimelineSpan(
                candidate.job().id(),
                TimeWindow.fromNowUntil(Math.min(
                        now + fit.duration().seconds(), candidate.requirements().reservationEnd())),
                fit.duration().isKnown(),
                fit.assignment().claims()));
        propose(candidate, fit, victims);
    }

    /** Proposes a start to the server without adding it to the timeline. */
    void propose(Candidate candidate, Fit fit, List<FromSched.Victim> victims) {
        Job job = candidate.job();
        Long walltime = job.isPending() && job.request().isShrinkToFit()
                ? Long.valueOf(Math.min(
                        fit.duration().seconds(),
                        job.request().seconds(BuiltInResources.MAX_WALLTIME).orElse(Long.MAX_VALUE)))
                : null;
        starts.add(new FromSched.Start(job.id(), fit.assignment().nodes(), walltime, victims));
    }

    /** Makes a job a top job. */
    void book(Candidate candidate, EarliestFit.TimeSlot timeSlot) {
        addSpan(new TimelineSpan(
                candidate.job().id(),
                timeSlot.window(),
                candidate.requirements().duration().isKnown(),
                timeSlot.assignment().claims()));
        booked.add(new Booking(candidate, timeSlot));
        bookedStarts.add(timeSlot.window().from());
    }

    /** Replaces one span with another. Either may be null. */
    void replace(@Nullable TimelineSpan before, @Nullable TimelineSpan after) {
        if (before != null) {
            timeline.remove(before);
            undoLog.push(() -> timeline.add(before));
        }
        if (after != null) {
            addSpan(after);
        }
        finders.clear();
    }

    /**
     * Returns a savepoint for {@link #rollBack}. It is valid only if nothing but {@link #replace} has been called
     * since.
     */
    int savepoint() {
        return undoLog.size();
    }

    void rollBack(int savepoint) {
        while (undoLog.size() > savepoint) {
            undoLog.pop().run();
        }
        finders.clear();
    }

    @Override
    public void close() {
        rollBack(0);
    }

    private Optional<Fit> fit(JobRequirements requirements, PlannedDuration duration) {
        TimeWindow contested = conflictWindow(
                now + duration.seconds() > requirements.reservationEnd()
                        ? PlannedDuration.exactly(requirements.reservationEnd() - now)
                        : duration);
        Optional<NodeAssignment> found;
        if (requirements.resumeAssignment().isPresent()) {
            // A suspended job's claim is older than any booking, and it may resume on an offline node, where a new job
            // may not start.
            found = requirements
                    .resumeAssignment()
                    .filter(same -> same.claims().fitsDuring(TimeWindow.PRESENT) && areNodesUp(same));
        } else {
            found = requirements.demand().fitsPools(contested)
                    ? finder(contested).findBest(requirements.demand())
                    : Optional.empty();
        }
        return found.flatMap(assignment -> needsHardWalltime(duration, assignment)
                ? fit(requirements, duration.withHardWalltime())
                : Optional.of(new Fit(assignment, duration)));
    }

    boolean areNodesUp(NodeAssignment assignment) {
        return assignment.nodes().stream()
                .allMatch(node -> context.state().node(node).orElseThrow().up());
    }

    private static boolean needsHardWalltime(PlannedDuration duration, NodeAssignment assignment) {
        return duration.seconds() < duration.maxSeconds() && assignment.claims().overlapsReservations();
    }

    /** Returns the last start of a top job or reservation before a time, or Long.MIN_VALUE if there is none. */
    long lastStartBefore(long time) {
        return Math.max(
                Objects.requireNonNullElse(bookedStarts.lower(time), Long.MIN_VALUE),
                Objects.requireNonNullElse(timeline.reservedStarts().lower(time), Long.MIN_VALUE));
    }

    /**
     * Returns the last second in which the subjobs on the timeline keep the job's array at its limit, or now if they do
     * not.
     */
    private long arrayFullUntil(Job job) {
        long array = JobIds.numberOf(job.id());
        Optional<Long> limit = job.isSubjob() && job.isPending()
                ? context.state()
                        .job(array)
                        .flatMap(found -> found.spec().options().find(JobAttributes.MAX_RUN_SUBJOBS))
                : Optional.empty();
        return limit.flatMap(cap -> timeline.spansByEnd().stream()
                        .filter(span -> JobIds.isSubjob(span.job()) && JobIds.numberOf(span.job()) == array)
                        .collect(Collectors.toMap(
                                TimelineSpan::job, span -> span.window().until(), Math::max))
                        .values()
                        .stream()
                        .sorted(Comparator.reverseOrder())
                        .skip(Math.max(0, cap - 1))
                        .findFirst())
                .map(end -> Math.max(now, end - 1))
                .orElse(now);
    }

    private void addSpan(TimelineSpan span) {
        timeline.add(span);
        undoLog.push(() -> timeline.remove(span));
    }
}
