package org.partita.server.machine.node;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobSpec;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.state.Change;
import org.partita.core.state.HeldTime;
import org.partita.server.machine.Action;
import org.partita.server.machine.Command;
import org.partita.server.machine.Entry;
import org.partita.server.machine.Step;

/** Books the CPU time for which nodes drained or were reserved in vain. Each hold comes here at most once. */
public record RecordHolds(List<Hold.Lasted> holds) implements Command<Boolean> {
    public static final int MOST_HOLDS = 5000;

    @Override
    public Boolean decide(Step step) {
        Map<HeldTime.Key, HeldTime> sums = new LinkedHashMap<>();
        for (Hold.Lasted lasted : holds) {
            byQuarter(lasted).forEach(time -> sums.merge(time.key(), time, HeldTime::plus));
        }
        sums.values().forEach(sum -> step.change(new Change.AddHeldTime(sum), Action.CHARGED, Entry.SERVER));
        IdleCharges.charge(step, holds);
        return true;
    }

    private static Stream<HeldTime> byQuarter(Hold.Lasted lasted) {
        long first = lasted.from() - Math.floorMod(lasted.from(), HeldTime.QUARTER_SECONDS);
        return LongStream.iterate(
                        first, quarter -> quarter < lasted.until(), quarter -> quarter + HeldTime.QUARTER_SECONDS)
                .mapToObj(quarter -> {
                    long since = Math.max(quarter, lasted.from());
                    long until = Math.min(quarter + HeldTime.QUARTER_SECONDS, lasted.until());
                    return new HeldTime(
                            keyOf(lasted.hold(), quarter),
                            since,
                            until,
                            lasted.hold().cpus() * (until - since));
                });
    }

    private static HeldTime.Key keyOf(Hold hold, long quarter) {
        String partition = hold.node().partition();
        if (hold.holder() instanceof Hold.TopJob top) {
            JobSpec spec = top.job().spec();
            return new HeldTime.Key(
                    quarter,
                    partition,
                    HeldTime.Cause.HELD,
                    JobIds.brief(top.job().id()),
                    spec.owner().user(),
                    spec.owner().group(),
                    spec.project());
        }
        Reservation reservation = ((Hold.Reserved) hold.holder()).reservation();
        ReservationSpec spec = reservation.spec();
        return new HeldTime.Key(
                quarter,
                partition,
                HeldTime.Cause.RESERVED,
                reservation.queue(),
                spec.owner().user(),
                spec.owner().group(),
                spec.project());
    }
}
