package org.partita.server.job.estimate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.partita.core.api.ResourceEstimate;
import org.partita.core.api.ResourceEstimate.Distribution;
import org.partita.core.api.ResourceEstimate.ResourceHistory;
import org.partita.core.job.ResourceUsage;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Size;
import org.partita.core.value.Value;

/**
 * Suggests a job's resource requests from the past runs of similar jobs. A job that was killed at a limit needed at
 * least what it used, so it is left out of the percentiles and can only raise a suggestion.
 */
public final class ResourceEstimator {
    private static final long MEGABYTE = Size.Unit.MB.bytes();
    private static final Measure WALLTIME =
            new Measure(BuiltInResources.WALLTIME, ResourceUsage::wallSeconds, DurationValue::new, 60);
    private static final Measure CPUT =
            new Measure(BuiltInResources.CPUT, used -> used.cpuMillis() / 1000, DurationValue::new, 60);
    private static final Measure MEM =
            new Measure(BuiltInResources.MEM, ResourceUsage::memBytes, ResourceEstimator::megabytes, 64 * MEGABYTE);

    /** How one resource is read from a run and formatted. A suggested limit is rounded up to a multiple of the step. */
    private record Measure(
            String resource, ToLongFunction<ResourceUsage> amount, LongFunction<Value> value, long step) {
        long of(PastRun run) {
            return amount.applyAsLong(run.used());
        }

        String text(long amount) {
            return value.apply(amount).text();
        }
    }

    private final List<PastRun> runs;

    private ResourceEstimator(List<PastRun> runs) {
        this.runs = runs;
    }

    /** The runs must be ordered latest first. */
    public static ResourceEstimate of(String name, List<PastRun> runs) {
        ResourceEstimator estimator = new ResourceEstimator(runs);
        int succeeded = (int) runs.stream().filter(PastRun::succeeded).count();
        List<ResourceHistory> uses = runs.isEmpty()
                ? List.of()
                : Stream.of(WALLTIME, CPUT, MEM).map(estimator::historyOf).toList();
        return new ResourceEstimate(name, succeeded, runs.size() - succeeded, estimator.suggested(), uses);
    }

    private Map<String, String> suggested() {
        Map<String, String> suggested = new LinkedHashMap<>();
        // A cput limit does not help a job, so it is suggested only to users who have set one.
        boolean limitsCput = runs.stream().anyMatch(run -> run.requested().has(BuiltInResources.CPUT));
        for (Measure measure : limitsCput ? List.of(WALLTIME, CPUT, MEM) : List.of(WALLTIME, MEM)) {
            suggestLimit(measure).ifPresent(limit -> suggested.put(measure.resource(), measure.text(limit)));
        }
        long[] peaks = sortedUsageOfSuccesses(MEM);
        if (peaks.length > 0) {
            suggested.put(BuiltInResources.SOFT_MEM, MEM.text(Math.max(1, percentile(peaks, 90))));
        }
        return suggested;
    }

    /**
     * Returns 25% above the highest usage or, if that is more, twice a limit that killed a job and that no successful
     * run has exceeded.
     */
    private OptionalLong suggestLimit(Measure measure) {
        long[] needed = sortedUsageOfSuccesses(measure);
        long enough = needed.length == 0 ? 0 : percentile(needed, 100);
        OptionalLong tooLittle = runs.stream()
                .filter(run -> run.exceeded(measure.resource()))
                .mapToLong(run -> run.requested().has(measure.resource())
                        ? run.requested().amount(measure.resource())
                        : measure.of(run))
                .filter(limit -> limit >= enough)
                .max();
        if (needed.length == 0 && tooLittle.isEmpty()) {
            return OptionalLong.empty();
        }
        long most = runs.stream().mapToLong(measure::of).max().orElseThrow();
        long limit = Math.max(most + most / 4, 2 * Math.min(tooLittle.orElse(0), Long.MAX_VALUE / 4));
        return OptionalLong.of(roundUp(Math.max(1, limit), measure.step()));
    }

    private ResourceHistory historyOf(Measure measure) {
        long[] needed = sortedUsageOfSuccesses(measure);
        IntFunction<String> at = percent -> measure.text(percentile(needed, percent));
        Value requested = runs.get(0).requested().get(measure.resource());
        return new ResourceHistory(
                measure.resource(),
                requested == null ? null : requested.text(),
                (int) runs.stream()
                        .filter(run -> run.exceeded(measure.resource()))
                        .count(),
                needed.length == 0 ? null : new Distribution(at.apply(0), at.apply(50), at.apply(90), at.apply(100)));
    }

    /** Returns what the successful runs used, in ascending order. */
    private long[] sortedUsageOfSuccesses(Measure measure) {
        return runs.stream()
                .filter(PastRun::succeeded)
                .mapToLong(measure::of)
                .sorted()
                .toArray();
    }

    /** Uses the nearest-rank method, so the result is a value that some job really had. */
    private static long percentile(long[] ascending, int percent) {
        return ascending[Math.max(0, (ascending.length * percent + 99) / 100 - 1)];
    }

    private static Size megabytes(long bytes) {
        return new Size(roundUp(bytes, MEGABYTE), Size.Unit.MB);
    }

    private static long roundUp(long amount, long step) {
        return -Math.floorDiv(-amount, step) * step;
    }
}
