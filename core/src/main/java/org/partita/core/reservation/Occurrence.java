package org.partita.core.reservation;

/**
 * One stretch of a reservation, from its start up to but not including its end.
 *
 * @param placement which of its timetable's placements it has
 */
public record Occurrence(long start, long end, int placement) {
    public long seconds() {
        return end - start;
    }

    public Occurrence during(long from, long until) {
        return new Occurrence(from, until, placement);
    }
}
