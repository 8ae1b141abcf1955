package org.partita.server.link;

import java.util.Optional;
import org.partita.core.wire.SchedulerReply;

/** The result of a question to a scheduler: its reply, or the reason why there is none. */
public sealed interface SchedulerResponse {
    record Replied(SchedulerReply reply) implements SchedulerResponse {}

    /** Why there is no reply. */
    enum NoReply implements SchedulerResponse {
        DOWN("is not running"),
        TIMED_OUT("did not answer in time"),
        OVERLOADED("has too many questions waiting");

        private final String text;

        NoReply(String text) {
            this.text = text;
        }

        /** Returns the words that follow the scheduler's name in a message. */
        public String text() {
            return text;
        }
    }

    /** Returns the reply, if there is one of this type. */
    default <R extends SchedulerReply> Optional<R> replyAs(Class<R> kind) {
        return this instanceof Replied replied && kind.isInstance(replied.reply())
                ? Optional.of(kind.cast(replied.reply()))
                : Optional.empty();
    }

    /** Returns a message for users that says why the scheduler did not answer or declined. */
    default Optional<String> failureMessage(String sched) {
        return this instanceof NoReply noReply
                ? Optional.of(
                        "scheduler " + sched + " " + noReply.text + (noReply == NoReply.DOWN ? "" : "; try again"))
                : replyAs(SchedulerReply.Declined.class).map(SchedulerReply.Declined::why);
    }
}
