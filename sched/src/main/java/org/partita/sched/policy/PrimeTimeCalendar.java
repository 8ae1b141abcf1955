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
public final class PrimeTimeCalendar {
    public static final long NEVER = Long.MAX_VALUE;

    private final Settings settings;
    private final ZoneId zone;
    private final PrimeTime primeTime;

    /** Maps the start of each dedicated period to its end. Periods that touch or overlap are merged. */
    private final NavigableMap<Long, Long> dedicatedPeriods = new TreeMap<>();

    /** Caches the interval that was last asked about, within which prime time neither begins nor ends. */
    private long cachedFrom;

    private long cachedUntil;
    private boolean cachedIsPrime;

    public PrimeTimeCalendar(Settings settings, ZoneId zone) {
        this.settings = settings;
        this.zone = zone;
        primeTime = settings.find(PolicyAttributes.HOLIDAYS).orElse(PrimeTime.ALWAYS);
        settings.find(PolicyAttributes.DEDICATED_TIME).orElse(DedicatedTime.NONE).periods().stream()
                .sorted(Comparator.comparing(DedicatedTime.Period::from))
                .forEachOrdered(period -> addDedicatedPeriod(
                        period.from().atZone(zone).toEpochSecond(),
                        period.until().atZone(zone).toEpochSecond()));
    }

    /** Returns hours without any restriction, as a reservation's jobs have. */
    public static QueueHours anyTime() {
        return new PrimeTimeCalendar(Settings.NONE, ZoneOffset.UTC).hoursOf("");
    }

    /** The hours in which a reservation may lie. */
    public static QueueHours outsideDedicatedTime(Settings settings, ZoneId zone) {
        Value periods = settings.value(PolicyAttributes.DEDICATED_TIME);
        return periods == null
                ? anyTime()
                : new PrimeTimeCalendar(Settings.NONE.with(PolicyAttributes.DEDICATED_TIME, periods), zone).hoursOf("");
    }

    public QueueHours hoursOf(String queue) {
        return new QueueHours(this, settings, queue);
    }

    public boolean isPrime(long time) {
        cacheIntervalAt(time);
        return cachedIsPrime;
    }

    /** When prime time or dedicated time next begins or ends. */
    public long nextChange(long time) {
        return Math.min(nextPrimeChange(time), nextDedicatedChange(time));
    }

    long nextPrimeChange(long time) {
        cacheIntervalAt(time);
        return cachedUntil;
    }

    boolean isDedicated(long time) {
        Map.Entry<Long, Long> period = dedicatedPeriods.floorEntry(time);
        return period != null && time < period.getValue();
    }

    long nextDedicatedChange(long time) {
        return isDedicated(time)
                ? dedicatedPeriods.floorEntry(time).getValue()
                : Objects.requireNonNullElse(dedicatedPeriods.higherKey(time), NEVER);
    }

    private void cacheIntervalAt(long time) {
        if (time < cachedFrom || time >= cachedUntil) {
            cachedFrom = time;
            cachedUntil = primeTime.nextChange(time, zone);
            cachedIsPrime = primeTime.isPrime(time, zone);
        }
    }

    private void addDedicatedPeriod(long from, long until) {
        Map.Entry<Long, Long> last = dedicatedPeriods.lastEntry();
        dedicatedPeriods.merge(last != null && last.getValue() >= from ? last.getKey() : from, until, Math::max);
    }
}
