package org.partita.sched.daemon;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.wire.FromSched;

/** Sends the latest plan if it says something new, and no more than four a second. */
final class Publisher {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private final Consumer<FromSched> server;
    private FromSched.@Nullable Plan sent;
    private FromSched.@Nullable Plan waiting;
    private Duration quietUntil = Duration.ZERO;

    Publisher(Consumer<FromSched> server) {
        this.server = server;
    }

    void offer(FromSched.Plan plan) {
        boolean known = sent != null
                && sent.topJobs().equals(plan.topJobs())
                && sent.reasons().equals(plan.reasons());
        waiting = known ? null : plan;
    }

    /** Returns when to call again, if a plan is still waiting. */
    Optional<Duration> flush(Duration now) {
        if (waiting != null && now.compareTo(quietUntil) >= 0) {
            server.accept(waiting);
            sent = waiting;
            waiting = null;
            quietUntil = now.plus(PAUSE);
        }
        return waiting == null ? Optional.empty() : Optional.of(quietUntil);
    }

    /** For when the server may no longer have the last plan. */
    void reset() {
        sent = null;
        waiting = null;
    }
}
