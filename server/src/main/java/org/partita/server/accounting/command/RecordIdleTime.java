package org.partita.server.accounting.command;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.partita.core.job.JobIds;
import org.partita.core.job.JobSpec;
import org.partita.core.reservation.Reservation;
import org.partita.core.reservation.ReservationSpec;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClaimedIdleTime;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/**
 * Records and charges the CPU time for which nodes were draining, or reserved and unused. Each interval is passed in at
 * most once.
 */
public record RecordIdleTime(List<IdleClaim.Interval> intervals) implements StateCommand<Boolean> {
    public static final int MAX_INTERVALS = 5000;

    @Override
    public Boolean decide(Transaction transaction) {
        Map<ClaimedIdleTime.Key, ClaimedIdleTime> sums = new LinkedHashMap<>();
        for (IdleClaim.Interval interval : intervals) {
            splitByQuarterHour(interval).forEach(time -> sums.merge(time.key(), time, ClaimedIdleTime::plus));
        }
        sums.values()
                .forEach(sum ->
                        transaction.change(new Change.AddClaimedIdleTime(sum), ChangeAction.CHARGED, Actor.SERVER));
        IdleTimeCharges.charge(transaction, intervals);
        return true;
    }

    private static Stream<ClaimedIdleTime> splitByQuarterHour(IdleClaim.Interval interval) {
        long first = interval.from() - Math.floorMod(interval.from(), ClaimedIdleTime.QUARTER_HOUR_SECONDS);
        return LongStream.iterate(
                        first,
                        quarter -> quarter < interval.until(),
                        quarter -> quarter + ClaimedIdleTime.QUARTER_HOUR_SECONDS)
                .mapToObj(quarter -> {
                    long since = Math.max(quarter, interval.from());
                    long until = Math.min(quarter + ClaimedIdleTime.QUARTER_HOUR_SECONDS, interval.until());
                    return new ClaimedIdleTime(
                            keyOf(interval.claim(), quarter),
                            since,
                            until,
                            interval.claim().cpus() * (until - since));
                });
    }

    private static ClaimedIdleTime.Key keyOf(IdleClaim claim, long quarter) {
        String partition = claim.node().partition();
        if (claim.claimant() instanceof IdleClaim.TopJob top) {
            JobSpec spec = top.job().spec();
            return new ClaimedIdleTime.Key(
                    quarter,
                    partition,
                    ClaimedIdleTime.Cause.HELD,
                    JobIds.formatShort(top.job().id()),
                    spec.owner().user(),
                    spec.owner().group(),
                    spec.project());
        }
        Reservation reservation = ((IdleClaim.Reserved) claim.claimant()).reservation();
        ReservationSpec spec = reservation.spec();
        return new ClaimedIdleTime.Key(
                quarter,
                partition,
                ClaimedIdleTime.Cause.RESERVED,
                reservation.queue(),
                spec.owner().user(),
                spec.owner().group(),
                spec.project());
    }
}
