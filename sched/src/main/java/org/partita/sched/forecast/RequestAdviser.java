package org.partita.sched.forecast;

import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.partita.core.explain.JobForecast;
import org.partita.core.fit.ResourceMatcher;
import org.partita.core.job.Job;
import org.partita.core.request.ResourceRequest;
import org.partita.core.value.Resources;
import org.partita.sched.view.PassContext;

/**
 * Suggests changes that would start a job sooner. It tries smaller and less constrained versions of the request, and
 * for each kind of change keeps the smallest one that gives the earliest start.
 */
record RequestAdviser(PassContext context, Job job, Function<Job, OptionalLong> startOf, BooleanSupplier outOfTime) {
    /** Takes the job's expected start as it is now, or null if that is unknown. */
    List<JobForecast.Advice> advise(@Nullable Long expectedStart) {
        long toBeat = expectedStart == null ? Long.MAX_VALUE : expectedStart;
        if (!job.isPending() || startOf.apply(job).orElse(Long.MAX_VALUE) < toBeat) {
            return List.of();
        }
        return RequestVariation.allOf(job, context.state().catalog()).stream()
                .filter(variation -> !outOfTime.getAsBoolean())
                .flatMap(variation -> bestAdvice(variation, toBeat).stream())
                .toList();
    }

    /**
     * A smaller job never starts later, so a binary search finds the largest size that starts as soon as the smallest
     * does.
     */
    private Optional<JobForecast.Advice> bestAdvice(RequestVariation variation, long toBeat) {
        long least = 1
                + lastPassing(size -> isTooSmall(variation.apply(size)), variation.minSize() - 1, variation.maxSize());
        long soonest = least > variation.maxSize() ? Long.MAX_VALUE : startTime(variation, least);
        if (soonest >= toBeat) {
            return Optional.empty();
        }
        long size = lastPassing(
                tried -> !outOfTime.getAsBoolean() && startTime(variation, tried) <= soonest,
                least,
                variation.maxSize());
        return Optional.of(new JobForecast.Advice(variation.option(size), soonest));
    }

    /** Returns whether the job's queue would refuse it for requesting less than the minimum. */
    private boolean isTooSmall(Job changed) {
        ResourceRequest request = changed.request();
        Resources asked = request.withMinWalltime().resources();
        return context.state().queueOf(job).minResources(context.state().server()).values().entrySet().stream()
                .anyMatch(least -> asked.has(least.getKey())
                        && !ResourceMatcher.satisfies(asked.get(least.getKey()), least.getValue()));
    }

    /**
     * Finds the last size that passes a test, by binary search. The test is assumed to pass at the first size, and
     * never to pass again once it has failed.
     */
    private long lastPassing(LongPredicate test, long first, long last) {
        long works = first;
        long fails = last + 1;
        while (fails - works > 1) {
            long middle = works + (fails - works) / 2;
            if (test.test(middle)) {
                works = middle;
            } else {
                fails = middle;
            }
        }
        return works;
    }

    private long startTime(RequestVariation variation, long size) {
        return startOf.apply(variation.apply(size)).orElse(Long.MAX_VALUE);
    }
}
