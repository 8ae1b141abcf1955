package org.partita.core.job;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.stream.Stream;

/**
 * What last happened to a job, such as a requeue. Logic looks at the cause, and people read the text.
 *
 * <p>Only the text is stored and sent. It begins with the words of its cause, from which {@link #parse} recovers that.
 */
public record JobRemark(Cause cause, @JsonValue String text) {
    /** The causes that the server acts on. Their opening words are part of the stored format. */
    public enum Cause {
        /** The job's data cannot be stored or read, so it is held where it affects no other job. */
        SET_ASIDE("set aside because "),
        /** The job waits in a deadlock that no requeue can resolve. */
        DEADLOCKED("is stuck: waiting jobs hold the memory "),
        OTHER("");

        private final String opening;

        Cause(String opening) {
            this.opening = opening;
        }

        JobRemark remark(String rest) {
            return new JobRemark(this, opening + rest);
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static JobRemark parse(String text) {
        return new JobRemark(
                Stream.of(Cause.values())
                        .filter(cause -> text.startsWith(cause.opening))
                        .findFirst()
                        .orElseThrow(),
                text);
    }
}
