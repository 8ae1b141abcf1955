package org.partita.sched.dynamic;

import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.partita.core.error.Refusal;
import org.partita.core.policy.DynamicResource;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Text;
import org.partita.core.value.Value;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One dynamic resource: its latest reading, and the run of its program that will bring the next. */
final class Meter {
    /** How long a pass waits for a program that is not known to be slower. */
    static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(Meter.class);
    private static final int LONGEST_FAULT = 200;

    /** What a meter is made from. Another one takes its place if any of this changes. */
    record Spec(DynamicResource source, ResourceDef def, long alarmSeconds, Duration interval) {}

    /** What is free, or why that is not known. */
    record Reading(@Nullable Value free, @Nullable String fault, Duration began, Duration ended) {}

    private record Attempt(Duration began, Runnable cancel) {}

    private final Spec spec;
    private @Nullable Reading reading;
    private @Nullable Attempt attempt;
    private long newestJobSeen;
    private boolean isUnused;
    private boolean isSlow;
    private @Nullable String loggedFault;

    Meter(Spec spec) {
        this.spec = spec;
    }

    Spec spec() {
        return spec;
    }

    Optional<Reading> reading() {
        return Optional.ofNullable(reading);
    }

    /** When a reading that some job waits on is too old. */
    Optional<Duration> expiry() {
        return attempt == null ? reading().map(last -> last.ended().plus(spec.interval())) : Optional.empty();
    }

    /**
     * Whether to run the program before a pass. Each reading serves at least one, however fast jobs arrive.
     *
     * @param newestJob of those that wait for the resource
     */
    boolean isDue(OptionalLong newestJob, Duration idleInterval, Duration now) {
        if (attempt != null || isUnused) {
            return false;
        }
        return reading == null
                || newestJob.orElse(0) > newestJobSeen
                || now.minus(reading.ended()).compareTo(newestJob.isPresent() ? spec.interval() : idleInterval) >= 0;
    }

    void read(Programs programs, Supplier<Duration> clock, long newestJob, Runnable arrived) {
        Duration began = clock.get();
        if (reading != null
                && began.minus(reading.ended()).compareTo(spec.interval().multipliedBy(2)) > 0) {
            // It dates from before any job waited, and may not stand in for the one to come.
            reading = null;
        }
        newestJobSeen = Math.max(newestJobSeen, newestJob);
        attempt = new Attempt(began, programs.start(spec.source(), spec.alarmSeconds(), result -> {
            if (attempt != null) {
                take(result, began, clock.get());
                arrived.run();
            }
        }));
    }

    /** Until when a pass should wait for the program. */
    Optional<Duration> worthWaitingUntil() {
        return attempt == null || isSlow
                ? Optional.empty()
                : Optional.of(attempt.began().plus(PATIENCE));
    }

    void used() {
        isUnused = false;
    }

    void close() {
        if (attempt != null) {
            attempt.cancel().run();
            attempt = null;
        }
    }

    private void take(Programs.Result result, Duration began, Duration ended) {
        Value free = null;
        String fault = result instanceof Programs.Failed failed ? failed.why() : null;
        if (result instanceof Programs.Printed printed) {
            try {
                free = spec.def().type().parse(printed.line());
            } catch (Refusal refusal) {
                fault = "its program printed '" + printed.line() + "', which is no "
                        + spec.def().type().text();
            }
        }
        reading = new Reading(free, fault == null ? null : Text.excerpt(fault, LONGEST_FAULT), began, ended);
        attempt = null;
        isUnused = true;
        isSlow = ended.minus(began).compareTo(PATIENCE) > 0;
        log(reading.fault());
    }

    private void log(@Nullable String fault) {
        if (fault != null && !fault.equals(loggedFault)) {
            LOG.warn("server_dyn_res {} counts as 0: {}", spec.def().name(), fault);
        } else if (fault == null && loggedFault != null) {
            LOG.info("server_dyn_res {} can be read again", spec.def().name());
        }
        loggedFault = fault;
    }
}
