package org.partita.sched.daemon;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.link.Channel;
import org.partita.core.wire.FromSched;

/** Sends the latest plan if it says something new, and no more than four a second. */
final class Publisher {
    private static final Duration PAUSE = Duration.ofMillis(250);

    private static final long BYTES_A_REASON = 300;

    private final Consumer<FromSched> server;
    private FromSched.@Nullable Plan sent;
    private FromSched.@Nullable Plan waiting;
    private Duration quietUntil = Duration.ZERO;

    Publisher(Consumer<FromSched> server) {
        this.server = server;
    }

    void offer(FromSched.Plan whole) {
        FromSched.Plan plan = new FromSched.Plan(whole.topJobs(), fitting(whole.reasons()));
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

    /** A plan is one message, and one that is too long would break the link after every pass. */
    private static List<FromSched.ClassReason> fitting(List<FromSched.ClassReason> reasons) {
        long room = Channel.LARGEST_MESSAGE_BYTES / 2;
        for (int i = 0; i < reasons.size(); i++) {
            room -= BYTES_A_REASON + 2L * reasons.get(i).jobs().key().length();
            if (room < 0) {
                return List.copyOf(reasons.subList(0, i));
            }
        }
        return reasons;
    }
}
