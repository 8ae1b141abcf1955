package org.partita.sched.policy;

import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import org.partita.core.attribute.Settings;
import org.partita.core.policy.DedicatedTime;
import org.partita.core.policy.PolicyAttributes;
import org.partita.core.policy.PrimeTime;
import org.partita.core.value.Value;

/** One scheduler's prime time and dedicated time, in seconds since 1970. */
public final class Almanac {
    public static final long NEVER = Long.MAX_VALUE;

    private final Settings settings;
    private final ZoneId zone;
    private final PrimeTime primeTime;

    /** The end of each dedicated period by its start. Those that touch are joined. */
    private final NavigableMap<Long, Long> dedicated = new TreeMap<>();

    /** The stretch last asked about, in which prime time neither begins nor ends. */
    private long steadyFrom;

    private long steadyUntil;
    private boolean steadyPrime;

    public Almanac(Settings settings, ZoneId zone) {
        this.settings = settings;
        this.zone = zone;
        primeTime = settings.find(PolicyAttributes.HOLIDAYS).orElse(PrimeTime.ALWAYS);
        settings.find(PolicyAttributes.DEDICATED_TIME).orElse(DedicatedTime.NONE).periods().stream()
                .sorted(Comparator.comparing(DedicatedTime.Period::from))
                .forEachOrdered(period -> dedicate(
                        period.from().atZone(zone).toEpochSecond(),
                        period.until().atZone(zone).toEpochSecond()));
    }

    /** The hours of a reservation's jobs. */
    public static Hours anyTime() {
        return new Almanac(Settings.NONE, ZoneOffset.UTC).hoursOf("");
    }

    /** The hours in which a reservation may lie. */
    public static Hours outsideDedicatedTime(Settings settings, ZoneId zone) {
        Value periods = settings.value(PolicyAttributes.DEDICATED_TIME);
        return periods == null
                ? anyTime()
                : new Almanac(Settings.NONE.with(PolicyAttributes.DEDICATED_TIME, periods), zone).hoursOf("");
    }

    public Hours hoursOf(String queue) {
        return new Hours(this, settings, queue);
    }

    public boolean isPrime(long time) {
        locate(time);
        return steadyPrime;
    }

    /** When prime time or dedicated time next begins or ends. */
    public long nextChange(long time) {
        return Math.min(nextPrimeChange(time), nextDedicatedChange(time));
    }

    long nextPrimeChange(long time) {
        locate(time);
        return steadyUntil;
    }

    boolean isDedicated(long time) {
        Map.Entry<Long, Long> period = dedicated.floorEntry(time);
        return period != null && time < period.getValue();
    }

    long nextDedicatedChange(long time) {
        return isDedicated(time)
                ? dedicated.floorEntry(time).getValue()
                : Objects.requireNonNullElse(dedicated.higherKey(time), NEVER);
    }

    private void locate(long time) {
        if (time < steadyFrom || time >= steadyUntil) {
            steadyFrom = time;
            steadyUntil = primeTime.nextChange(time, zone);
            steadyPrime = primeTime.isPrime(time, zone);
        }
    }

    private void dedicate(long from, long until) {
        Map.Entry<Long, Long> last = dedicated.lastEntry();
        dedicated.merge(last != null && last.getValue() >= from ? last.getKey() : from, until, Math::max);
    }
}
