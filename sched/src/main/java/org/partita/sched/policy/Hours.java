package org.partita.sched.policy;

import java.util.Optional;
import java.util.OptionalLong;
import org.partita.core.attribute.Settings;
import org.partita.core.fit.Obstacle;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.Timed;

/** When one queue's jobs may start, and by when they must end. */
public final class Hours {
    /** Enough for a year of prime time. */
    private static final int MOST_CHANGES_TRIED = 1000;

    private final Almanac almanac;
    private final boolean dedicated;
    private final boolean primeOnly;
    private final boolean nonPrimeOnly;

    /** How far a job may run past the end of prime time, and past its beginning. */
    private final long spillFromPrime;

    private final long spillIntoPrime;

    Hours(Almanac almanac, Settings settings, String queue) {
        this.almanac = almanac;
        dedicated = queue.startsWith(settings.get(PolicyAttributes.DEDICATED_PREFIX));
        primeOnly = queue.startsWith(settings.get(PolicyAttributes.PRIME_PREFIX));
        nonPrimeOnly = queue.startsWith(settings.get(PolicyAttributes.NON_PRIME_PREFIX));
        boolean exempt = !primeOnly && !nonPrimeOnly && settings.get(PolicyAttributes.PRIME_EXEMPT);
        spillFromPrime = exempt ? Almanac.NEVER : spill(settings, true);
        spillIntoPrime = exempt ? Almanac.NEVER : spill(settings, false);
    }

    /** Why no job of the queue may start at a time. */
    public Optional<Obstacle> closedAt(long time) {
        if (dedicated != almanac.isDedicated(time)) {
            return Optional.of(Obstacle.DEDICATED_CONFLICT);
        }
        if (almanac.isPrime(time) ? nonPrimeOnly : primeOnly) {
            return Optional.of(primeOnly ? Obstacle.PRIME_ONLY : Obstacle.NON_PRIME_ONLY);
        }
        return Optional.empty();
    }

    /** The longest that a job which starts at a time may run. */
    public long longestFrom(long time) {
        return Math.min(almanac.nextDedicatedChange(time), primeDeadline(time)) - time;
    }

    /** Why a longer one may not. */
    public Obstacle boundaryAfter(long time) {
        if (almanac.nextDedicatedChange(time) <= primeDeadline(time)) {
            return Obstacle.CROSSES_DEDICATED;
        }
        return almanac.isPrime(time) ? Obstacle.CROSSES_INTO_NON_PRIME : Obstacle.CROSSES_INTO_PRIME;
    }

    /** The first time from this one on at which a job of some length may start. */
    public OptionalLong firstStart(long from, long seconds) {
        long time = from;
        for (int i = 0; i < MOST_CHANGES_TRIED && time != Almanac.NEVER; i++) {
            if (closedAt(time).isEmpty() && seconds <= longestFrom(time)) {
                return OptionalLong.of(time);
            }
            time = almanac.nextChange(time);
        }
        return OptionalLong.empty();
    }

    private long primeDeadline(long time) {
        long spill = almanac.isPrime(time) ? spillFromPrime : spillIntoPrime;
        long change = almanac.nextPrimeChange(time);
        return spill == Almanac.NEVER || change == Almanac.NEVER ? Almanac.NEVER : change + spill;
    }

    /** As in PBS, prime_spill belongs to the time that is spilled into. */
    private static long spill(Settings settings, boolean fromPrime) {
        return Timed.value(settings, PolicyAttributes.BACKFILL_PRIME, fromPrime)
                ? Timed.value(settings, PolicyAttributes.PRIME_SPILL, !fromPrime)
                : Almanac.NEVER;
    }
}
