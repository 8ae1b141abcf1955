package org.partita.sched.policy;

import java.util.Optional;
import java.util.OptionalLong;
import org.partita.core.attribute.Settings;
import org.partita.core.fit.Reason;
import org.partita.core.fit.ReasonCode;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PrimeTimeSetting;

/** When one queue's jobs may start and by when they must end, according to prime time and dedicated time. */
public final class QueueHours {
    /** This is enough for a year of prime time changes. */
    private static final int MAX_CHANGES_TRIED = 1000;

    private final PrimeTimeCalendar calendar;
    private final boolean dedicated;
    private final boolean primeOnly;
    private final boolean nonPrimeOnly;

    /** How far a job may run past the end of prime time, and past its beginning. */
    private final long spillFromPrime;

    private final long spillIntoPrime;

    QueueHours(PrimeTimeCalendar calendar, Settings settings, String queue) {
        this.calendar = calendar;
        dedicated = queue.startsWith(settings.get(PolicyAttributes.DEDICATED_PREFIX));
        primeOnly = queue.startsWith(settings.get(PolicyAttributes.PRIME_PREFIX));
        nonPrimeOnly = queue.startsWith(settings.get(PolicyAttributes.NON_PRIME_PREFIX));
        boolean exempt = !primeOnly && !nonPrimeOnly && settings.get(PolicyAttributes.PRIME_EXEMPT);
        spillFromPrime = exempt ? PrimeTimeCalendar.NEVER : spill(settings, true);
        spillIntoPrime = exempt ? PrimeTimeCalendar.NEVER : spill(settings, false);
    }

    /** Why no job of the queue may start at a time. */
    public Optional<ReasonCode> whyClosedAt(long time) {
        if (dedicated != calendar.isDedicated(time)) {
            return Optional.of(ReasonCode.DEDICATED_CONFLICT);
        }
        if (calendar.isPrime(time) ? nonPrimeOnly : primeOnly) {
            return Optional.of(primeOnly ? ReasonCode.PRIME_ONLY : ReasonCode.NON_PRIME_ONLY);
        }
        return Optional.empty();
    }

    /** Returns the most seconds that a job which starts at this time may run. */
    public long maxDurationFrom(long time) {
        return Math.min(calendar.nextDedicatedChange(time), primeDeadline(time)) - time;
    }

    /** Returns the boundary that a job longer than {@link #maxDurationFrom} would cross. */
    public ReasonCode boundaryAfter(long time) {
        if (calendar.nextDedicatedChange(time) <= primeDeadline(time)) {
            return ReasonCode.CROSSES_DEDICATED;
        }
        return calendar.isPrime(time) ? ReasonCode.CROSSES_INTO_NON_PRIME : ReasonCode.CROSSES_INTO_PRIME;
    }

    /** Returns the first time at or after this one at which a job of the given duration may start. */
    public OptionalLong firstStart(long from, long seconds) {
        long time = from;
        for (int i = 0; i < MAX_CHANGES_TRIED && time != PrimeTimeCalendar.NEVER; i++) {
            if (whyClosedAt(time).isEmpty() && seconds <= maxDurationFrom(time)) {
                return OptionalLong.of(time);
            }
            time = calendar.nextChange(time);
        }
        return OptionalLong.empty();
    }

    /** Returns why a job of the given duration may start neither at this time nor later, or empty if it may. */
    public Optional<Reason> whyNeverOpen(long from, long seconds) {
        return firstStart(from, seconds).isPresent()
                ? Optional.empty()
                : Optional.of(
                        whyClosedAt(from).orElseGet(() -> boundaryAfter(from)).reason());
    }

    private long primeDeadline(long time) {
        long spill = calendar.isPrime(time) ? spillFromPrime : spillIntoPrime;
        long change = calendar.nextPrimeChange(time);
        return spill == PrimeTimeCalendar.NEVER || change == PrimeTimeCalendar.NEVER
                ? PrimeTimeCalendar.NEVER
                : change + spill;
    }

    /** As in PBS, prime_spill is taken from the period that the job spills into. */
    private static long spill(Settings settings, boolean fromPrime) {
        return PrimeTimeSetting.value(settings, PolicyAttributes.BACKFILL_PRIME, fromPrime)
                ? PrimeTimeSetting.value(settings, PolicyAttributes.PRIME_SPILL, !fromPrime)
                : PrimeTimeCalendar.NEVER;
    }
}
