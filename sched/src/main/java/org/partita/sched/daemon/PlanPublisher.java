package org.partita.sched.daemon;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.partita.core.link.MessageChannel;
import org.partita.core.wire.FromSched;

/**
 * Sends the latest plan to the server if it differs from the last one sent, with a rate limit of four plans a second.
 */
final class PlanPublisher {
    private static final Duration MIN_INTERVAL = Duration.ofMillis(250);

    private static final long BYTES_PER_REASON = 300;

    private final Consumer<FromSched> server;
    private FromSched.@Nullable Plan sent;
    private FromSched.@Nullable Plan pending;
    private Duration nextSendAt = Duration.ZERO;

    PlanPublisher(Consumer<FromSched> server) {
        this.server = server;
    }

    void submit(FromSched.Plan whole) {
        FromSched.Plan plan = new FromSched.Plan(whole.topJobs(), truncateToMessageSize(whole.reasons()));
        pending = plan.equals(sent) ? null : plan;
    }

    /** Sends the pending plan if the rate limit allows. If it is still pending, returns when to call again. */
    Optional<Duration> flush(Duration now) {
        if (pending != null && now.compareTo(nextSendAt) >= 0) {
            server.accept(pending);
            sent = pending;
            pending = null;
            nextSendAt = now.plus(MIN_INTERVAL);
        }
        return pending == null ? Optional.empty() : Optional.of(nextSendAt);
    }

    /** Forgets the last plan sent. This is called when the server may no longer have it. */
    void reset() {
        sent = null;
        pending = null;
    }

    /**
     * Drops the reasons that do not fit. A plan is sent as one message, and an oversized one would break the link after
     * every pass.
     */
    private static List<FromSched.ClassReason> truncateToMessageSize(List<FromSched.ClassReason> reasons) {
        long bytesLeft = MessageChannel.MAX_MESSAGE_BYTES / 2;
        for (int i = 0; i < reasons.size(); i++) {
            bytesLeft -= BYTES_PER_REASON + 2L * reasons.get(i).jobs().key().length();
            if (bytesLeft < 0) {
                return List.copyOf(reasons.subList(0, i));
            }
        }
        return reasons;
    }
}
