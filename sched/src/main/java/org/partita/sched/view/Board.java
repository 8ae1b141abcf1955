package org.partita.sched.view;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.cluster.Lending;
import org.partita.core.cluster.Sched;
import org.partita.core.state.ClusterState;
import org.partita.sched.place.EarliestFit;
import org.partita.sched.policy.Policy;
import org.partita.sched.timeline.Claims;
import org.partita.sched.timeline.Guest;
import org.partita.sched.timeline.Timeline;

/**
 * What a pass works on.
 *
 * @param lines the classes of waiting jobs that this scheduler serves
 * @param lastServed for each queue, a number that grows with how lately one of its jobs started
 * @param arrayTurns where each array stands since its last start
 * @param steadyUntil when the passing of time alone next changes what can start; Long.MAX_VALUE if never
 */
public record Board(
        ClusterState state,
        Sched sched,
        Policy policy,
        Timeline timeline,
        Asks asks,
        List<Line> lines,
        Map<String, Long> lastServed,
        ArrayTurns arrayTurns,
        long now,
        long steadyUntil) {

    /** How many jobs are in line. */
    public int waiting() {
        return lines.stream().mapToInt(Line::size).sum();
    }

    /** The jobs that have borrowed this scheduler's nodes. */
    public List<Guest> guests() {
        return timeline.guests().stream()
                .filter(guest -> lenders(guest).findAny().isPresent())
                .toList();
    }

    /** The most seconds from a guest's recall until it has gone, with one for the server's own clock. */
    public long noticeFor(Guest guest) {
        return graceOf(guest) + Lending.KILL_DELAY_SECONDS + 1;
    }

    /** A slot's window takes guests to go and nodes to wake at once, but both take their time. */
    public long startOf(EarliestFit.Slot slot) {
        Claims claims = slot.assignment().claims();
        long wakeSeconds = state.server().powerSaving().wakeSeconds();
        LongStream wakings = claims.sleepers()
                .mapToLong(berth ->
                        state.node(berth.node().name()).orElseThrow().power().awakeBy(now, wakeSeconds));
        return LongStream.concat(claims.guests().mapToLong(this::evictionOf), wakings)
                .reduce(slot.window().from(), Math::max);
    }

    /** When a guest is told to end, if it is recalled no later than now. */
    private long evictionOf(Guest guest) {
        return Math.min(
                guest.endsAt(),
                Objects.requireNonNullElse(
                        guest.job().activeRun().orElseThrow().recalledUntil(), now + graceOf(guest)));
    }

    private long graceOf(Guest guest) {
        return lenders(guest)
                .mapToLong(partition -> state.lending(partition).graceSeconds())
                .min()
                .orElse(0);
    }

    private Stream<String> lenders(Guest guest) {
        return guest.berths().stream().map(berth -> berth.node().partition()).filter(sched.partitions()::contains);
    }
}
