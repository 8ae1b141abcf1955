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

/**
 * Polls one server_dyn_res resource. It caches the latest reading and tracks the program run that will produce the
 * next.
 */
final class DynamicResourcePoller {
    /** The timeout for which a pass waits for a reading, unless the program is known to be slower than this. */
    static final Duration MAX_PASS_DELAY = Duration.ofSeconds(1);

    private static final Logger LOG = LoggerFactory.getLogger(DynamicResourcePoller.class);
    private static final int MAX_FAULT_LENGTH = 200;

    /** The configuration of a poller. The poller is replaced if any of it changes. */
    record Spec(DynamicResource source, ResourceDef def, long timeoutSeconds, Duration interval) {}

    /** The free amount that the program reported, or the fault that kept it from reporting one. */
    record Reading(@Nullable Value free, @Nullable String fault, Duration began, Duration ended) {}

    private record RunningProgram(Duration began, Runnable cancel) {}

    private final Spec spec;
    private @Nullable Reading reading;
    private @Nullable RunningProgram runningProgram;
    private long newestJobSeen;
    private boolean isUnused;
    private boolean isSlow;
    private @Nullable String loggedFault;

    DynamicResourcePoller(Spec spec) {
        this.spec = spec;
    }

    Spec spec() {
        return spec;
    }

    Optional<Reading> reading() {
        return Optional.ofNullable(reading);
    }

    /** Returns when the cached reading becomes too old for a waiting job. It is empty while the program is running. */
    Optional<Duration> expiry() {
        return runningProgram == null ? reading().map(last -> last.ended().plus(spec.interval())) : Optional.empty();
    }

    /**
     * Returns whether to run the program before a pass. Each reading serves at least one pass, however fast jobs
     * arrive.
     *
     * @param newestJob the id of the newest job that waits for this resource
     */
    boolean isDue(OptionalLong newestJob, Duration idleInterval, Duration now) {
        if (runningProgram != null || isUnused) {
            return false;
        }
        return reading == null
                || newestJob.orElse(0) > newestJobSeen
                || now.minus(reading.ended()).compareTo(newestJob.isPresent() ? spec.interval() : idleInterval) >= 0;
    }

    void startReading(ResourceProgramRunner programs, Supplier<Duration> clock, long newestJob, Runnable onReading) {
        Duration began = clock.get();
        if (reading != null
                && began.minus(reading.ended()).compareTo(spec.interval().multipliedBy(2)) > 0) {
            // The cached reading dates from before any job waited, so it must not be used while the new one is pending.
            reading = null;
        }
        newestJobSeen = Math.max(newestJobSeen, newestJob);
        runningProgram = new RunningProgram(began, programs.start(spec.source(), spec.timeoutSeconds(), result -> {
            if (runningProgram != null) {
                recordResult(result, began, clock.get());
                onReading.run();
            }
        }));
    }

    /** Returns until when a pass should wait for the running program, or empty if it should not wait. */
    Optional<Duration> waitDeadline() {
        return runningProgram == null || isSlow
                ? Optional.empty()
                : Optional.of(runningProgram.began().plus(MAX_PASS_DELAY));
    }

    void markUsed() {
        isUnused = false;
    }

    void close() {
        if (runningProgram != null) {
            runningProgram.cancel().run();
            runningProgram = null;
        }
    }

    private void recordResult(ResourceProgramRunner.Result result, Duration began, Duration ended) {
        Value free = null;
        String fault = result instanceof ResourceProgramRunner.Failed failed ? failed.why() : null;
        if (result instanceof ResourceProgramRunner.Printed printed) {
            try {
                free = spec.def().type().parse(printed.line());
            } catch (Refusal refusal) {
                fault = "its program printed '" + printed.line() + "', which is no "
                        + spec.def().type().text();
            }
        }
        reading = new Reading(free, fault == null ? null : Text.excerpt(fault, MAX_FAULT_LENGTH), began, ended);
        runningProgram = null;
        isUnused = true;
        isSlow = ended.minus(began).compareTo(MAX_PASS_DELAY) > 0;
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
