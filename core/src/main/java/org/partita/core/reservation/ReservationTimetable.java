package org.partita.core.reservation;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.partita.core.job.Placement;

/**
 * The times and nodes of a reservation's occurrences.
 *
 * @param occurrences those that are not over, in order; there is at least one, and none overlap
 * @param placements empty until the reservation is confirmed; most occurrences share one
 * @param past how many occurrences are over
 */
public record ReservationTimetable(List<Occurrence> occurrences, List<Placement> placements, int past) {
    public ReservationTimetable {
        occurrences = List.copyOf(occurrences);
        placements = List.copyOf(placements);
    }

    public static ReservationTimetable once(long start, long end) {
        return new ReservationTimetable(List.of(new Occurrence(start, end, 0)), List.of(), 0);
    }

    /** The current or next occurrence. */
    public Occurrence first() {
        return occurrences.get(0);
    }

    public Placement placementOf(Occurrence occurrence) {
        return placements.get(occurrence.placement());
    }

    /** The occurrences that overlap an interval. */
    public List<Occurrence> between(long from, long until) {
        int first = binarySearchFirst(occurrence -> occurrence.end() > from);
        return occurrences.subList(
                first, Math.max(first, binarySearchFirst(occurrence -> occurrence.start() >= until)));
    }

    public boolean hasTimesOf(ReservationTimetable other) {
        return past == other.past && times().equals(other.times());
    }

    public Stream<Placement.Part> parts() {
        return placements.stream().flatMap(placement -> placement.parts().stream());
    }

    /** Returns the same times, each with the placement given for it. */
    public ReservationTimetable withPlacements(List<Placement> each) {
        // Occurrences often share a placement object, so a look-up by identity saves comparing its parts again.
        IdentityHashMap<Placement, Integer> seen = new IdentityHashMap<>();
        Map<Placement, Integer> numbers = new LinkedHashMap<>();
        List<Occurrence> placed = new ArrayList<>();
        for (Occurrence occurrence : occurrences) {
            int number = seen.computeIfAbsent(
                    each.get(placed.size()), placement -> numbers.computeIfAbsent(placement, absent -> numbers.size()));
            placed.add(new Occurrence(occurrence.start(), occurrence.end(), number));
        }
        return new ReservationTimetable(placed, List.copyOf(numbers.keySet()), past);
    }

    public ReservationTimetable withFirstPlacement(Placement placement) {
        return withPlacements(
                Stream.concat(Stream.of(placement), occurrences.stream().skip(1).map(this::placementOf))
                        .toList());
    }

    public ReservationTimetable withFirstTimes(long start, long end) {
        List<Occurrence> changed = new ArrayList<>(occurrences);
        changed.set(0, first().during(start, end));
        return new ReservationTimetable(changed, placements, past);
    }

    /** Drops the occurrences that are over. Returns empty if all of them are. */
    public Optional<ReservationTimetable> remainingAt(long now) {
        List<Occurrence> left = between(now, Long.MAX_VALUE);
        ReservationTimetable rest = new ReservationTimetable(left, placements, past + occurrences.size() - left.size());
        return left.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        placements.isEmpty()
                                ? rest
                                : rest.withPlacements(
                                        left.stream().map(this::placementOf).toList()));
    }

    private List<Occurrence> times() {
        return occurrences.stream()
                .map(each -> new Occurrence(each.start(), each.end(), 0))
                .toList();
    }

    private int binarySearchFirst(Predicate<Occurrence> holdsFromThereOn) {
        int low = 0;
        int high = occurrences.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (holdsFromThereOn.test(occurrences.get(middle))) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }
}
