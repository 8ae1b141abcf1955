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
 * When a reservation is, and where.
 *
 * @param occurrences those that are not over, in order; there is at least one, and none overlap
 * @param placements none until it is confirmed; most occurrences share one
 * @param past how many occurrences are over
 */
public record Timetable(List<Occurrence> occurrences, List<Placement> placements, int past) {
    public Timetable {
        occurrences = List.copyOf(occurrences);
        placements = List.copyOf(placements);
    }

    public static Timetable once(long start, long end) {
        return new Timetable(List.of(new Occurrence(start, end, 0)), List.of(), 0);
    }

    /** The one that is under way, or next. */
    public Occurrence first() {
        return occurrences.get(0);
    }

    public Placement placementOf(Occurrence occurrence) {
        return placements.get(occurrence.placement());
    }

    /** Those that overlap a stretch of time. */
    public List<Occurrence> between(long from, long until) {
        int first = firstWhere(occurrence -> occurrence.end() > from);
        return occurrences.subList(first, Math.max(first, firstWhere(occurrence -> occurrence.start() >= until)));
    }

    public boolean hasTimesOf(Timetable other) {
        return past == other.past && times().equals(other.times());
    }

    public Stream<Placement.Part> parts() {
        return placements.stream().flatMap(placement -> placement.parts().stream());
    }

    /** The same times, each with the placement given for it. */
    public Timetable placed(List<Placement> each) {
        // Occurrences share placements as objects, which spares comparing their parts again and again.
        IdentityHashMap<Placement, Integer> seen = new IdentityHashMap<>();
        Map<Placement, Integer> numbers = new LinkedHashMap<>();
        List<Occurrence> placed = new ArrayList<>();
        for (Occurrence occurrence : occurrences) {
            int number = seen.computeIfAbsent(
                    each.get(placed.size()), placement -> numbers.computeIfAbsent(placement, absent -> numbers.size()));
            placed.add(new Occurrence(occurrence.start(), occurrence.end(), number));
        }
        return new Timetable(placed, List.copyOf(numbers.keySet()), past);
    }

    public Timetable withFirstOn(Placement placement) {
        return placed(
                Stream.concat(Stream.of(placement), occurrences.stream().skip(1).map(this::placementOf))
                        .toList());
    }

    public Timetable withFirst(long start, long end) {
        List<Occurrence> changed = new ArrayList<>(occurrences);
        changed.set(0, first().during(start, end));
        return new Timetable(changed, placements, past);
    }

    /** Without the occurrences that are over; nothing if all are. */
    public Optional<Timetable> from(long now) {
        List<Occurrence> left = between(now, Long.MAX_VALUE);
        Timetable rest = new Timetable(left, placements, past + occurrences.size() - left.size());
        return left.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        placements.isEmpty()
                                ? rest
                                : rest.placed(
                                        left.stream().map(this::placementOf).toList()));
    }

    private List<Occurrence> times() {
        return occurrences.stream()
                .map(each -> new Occurrence(each.start(), each.end(), 0))
                .toList();
    }

    private int firstWhere(Predicate<Occurrence> holdsFromThereOn) {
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
