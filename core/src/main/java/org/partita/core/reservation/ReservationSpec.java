package org.partita.core.reservation;

import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.job.JobSpec;
import org.partita.core.job.Owner;
import org.partita.core.request.ResourceRequest;

/**
 * What was requested for a reservation, apart from the times.
 *
 * @param settings the {@link ReservationAttributes} that its owner set
 * @param earliest whether it takes the first free slot at or after its start time
 * @param origin the job that it was made for
 * @param byOperator whether an operator or a manager requested it
 */
public record ReservationSpec(
        Type type,
        Owner owner,
        ResourceRequest request,
        Settings settings,
        boolean earliest,
        @Nullable Recurrence recurrence,
        @Nullable Origin origin,
        @Nullable String idempotencyKey,
        boolean byOperator) {

    /** The three kinds, and the letters that start their ids. */
    public enum Type {
        ADVANCE('R'),
        STANDING('S'),
        MAINTENANCE('M');

        private final char letter;

        Type(char letter) {
            this.letter = letter;
        }

        public char letter() {
            return letter;
        }
    }

    /** The rule that a standing reservation's occurrences came from. */
    public record Recurrence(String rule, String zone) {}

    /** A job as it was when a reservation was made for it. The reservation gets only nodes that the job could use. */
    public record Origin(long job, String queue, String project) {}

    public ReservationSpec with(ResourceRequest changedRequest, Settings changedSettings) {
        return new ReservationSpec(
                type, owner, changedRequest, changedSettings, earliest, recurrence, origin, idempotencyKey, byOperator);
    }

    public String project() {
        return origin == null ? JobSpec.DEFAULT_PROJECT : origin.project();
    }
}
