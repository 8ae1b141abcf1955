package org.partita.core.reservation;

/**
 * One occurrence of a reservation, from its start up to but not including its end.
 *
 * @param placement the index of its placement in its timetable
 */
public record Occurrence(long start, long end, int placement) {
    public long seconds() {
        return end - start;
    }

    public Occurrence during(long from, long until) {
        return new Occurrence(from, until, placement);
    }
}
