package org.partita.server.estimate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.partita.core.api.Estimate;
import org.partita.core.job.Usage;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Size;
import org.partita.core.value.Span;
import org.partita.core.value.Value;

/** A killed job needed at least what it used, so it counts in no spread and can only raise a suggestion. */
public final class Estimator {
    private static final long MEGABYTE = Size.Unit.MB.bytes();
    private static final Measure WALLTIME = new Measure(BuiltIn.WALLTIME, Usage::wallSeconds, Span::new, 60);
    private static final Measure CPUT = new Measure(BuiltIn.CPUT, used -> used.cpuMillis() / 1000, Span::new, 60);
    private static final Measure MEM = new Measure(BuiltIn.MEM, Usage::memBytes, Estimator::megabytes, 64 * MEGABYTE);

    /** A limit that is suggested is a multiple of the step. */
    private record Measure(String resource, ToLongFunction<Usage> amount, LongFunction<Value> value, long step) {
        long of(PastRun run) {
            return amount.applyAsLong(run.used());
        }

        String text(long amount) {
            return value.apply(amount).text();
        }
    }

    private final List<PastRun> runs;

    private Estimator(List<PastRun> runs) {
        this.runs = runs;
    }

    /** Takes the runs latest first. */
    public static Estimate of(String name, List<PastRun> runs) {
        Estimator estimator = new Estimator(runs);
        int succeeded = (int) runs.stream().filter(PastRun::succeeded).count();
        List<Estimate.Use> uses = runs.isEmpty()
                ? List.of()
                : Stream.of(WALLTIME, CPUT, MEM).map(estimator::use).toList();
        return new Estimate(name, succeeded, runs.size() - succeeded, estimator.suggested(), uses);
    }

    private Map<String, String> suggested() {
        Map<String, String> suggested = new LinkedHashMap<>();
        // A limit on cput gains a job nothing, so it is suggested only to those who set one.
        boolean limitsCput = runs.stream().anyMatch(run -> run.requested().has(BuiltIn.CPUT));
        for (Measure measure : limitsCput ? List.of(WALLTIME, CPUT, MEM) : List.of(WALLTIME, MEM)) {
            limit(measure).ifPresent(limit -> suggested.put(measure.resource(), measure.text(limit)));
        }
        long[] peaks = needed(MEM);
        if (peaks.length > 0) {
            suggested.put(BuiltIn.SOFT_MEM, MEM.text(Math.max(1, percentile(peaks, 90))));
        }
        return suggested;
    }

    /** A quarter above the most that was used, or twice a limit that killed and that no success has passed. */
    private OptionalLong limit(Measure measure) {
        long[] needed = needed(measure);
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

    private Estimate.Use use(Measure measure) {
        long[] needed = needed(measure);
        IntFunction<String> at = percent -> measure.text(percentile(needed, percent));
        Value requested = runs.get(0).requested().get(measure.resource());
        return new Estimate.Use(
                measure.resource(),
                requested == null ? null : requested.text(),
                (int) runs.stream()
                        .filter(run -> run.exceeded(measure.resource()))
                        .count(),
                needed.length == 0
                        ? null
                        : new Estimate.Spread(at.apply(0), at.apply(50), at.apply(90), at.apply(100)));
    }

    /** What the jobs that succeeded used, in ascending order. */
    private long[] needed(Measure measure) {
        return runs.stream()
                .filter(PastRun::succeeded)
                .mapToLong(measure::of)
                .sorted()
                .toArray();
    }

    /** By nearest rank, so that it is a value that some job had. */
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
