package org.partita.server.link;

import java.util.Optional;
import org.partita.core.wire.Reply;

/** What came of asking a scheduler. */
public sealed interface Heard {
    record Replied(Reply reply) implements Heard {}

    /** Why there is no reply. */
    enum Silence implements Heard {
        DOWN("is not running"),
        TOO_SLOW("did not answer in time"),
        SWAMPED("has too many questions waiting");

        private final String text;

        Silence(String text) {
            this.text = text;
        }

        /** What to say of the scheduler. */
        public String text() {
            return text;
        }
    }

    /** The reply, if there is one of this kind. */
    default <R extends Reply> Optional<R> as(Class<R> kind) {
        return this instanceof Replied replied && kind.isInstance(replied.reply())
                ? Optional.of(kind.cast(replied.reply()))
                : Optional.empty();
    }

    /** Why the scheduler gave no answer, for a person. */
    default Optional<String> excuse(String sched) {
        return this instanceof Silence silence
                ? Optional.of(
                        "scheduler " + sched + " " + silence.text + (silence == Silence.DOWN ? "" : "; try again"))
                : as(Reply.Declined.class).map(Reply.Declined::why);
    }
}
