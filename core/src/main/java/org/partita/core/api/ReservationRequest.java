package org.partita.core.api;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AttributeTextDeserializer;

/**
 * The request body that creates or alters a reservation. Times are seconds since 1970; any two of start, end and
 * duration give the third.
 *
 * @param earliest whether to take the first free slot of this duration, not before start if that is given
 * @param rrule the recurrence rule of a standing reservation; it needs a timezone
 * @param attributes reservation attributes by their PBS names
 * @param resources the requested resources, as with -l
 * @param hosts makes it a maintenance reservation of these hosts
 * @param qmove the id of a waiting job, which gets the first slot in its partition
 * @param job the id of a running job, whose resources become a reservation
 */
@ApiSchema(
        name = "ReservationRequest",
        description =
                "The body that asks for a reservation, or alters one. Times are seconds since 1970; any two of start, end and duration give the third.")
public record ReservationRequest(
        @Nullable Long start,
        @Nullable Long end,
        @Nullable Long duration,
        boolean earliest,
        @Nullable String rrule,
        @Nullable String timezone,

        @JsonDeserialize(contentUsing = AttributeTextDeserializer.class) @Nullable
        Map<String, String> attributes,

        @JsonDeserialize(contentUsing = AttributeTextDeserializer.class) @Nullable
        Map<String, String> resources,

        @Nullable List<String> hosts,
        @Nullable String qmove,
        @Nullable String job) {
    public ReservationRequest withAttributesAndResources(
            Map<String, String> otherAttributes, Map<String, String> otherResources) {
        return new ReservationRequest(
                start, end, duration, earliest, rrule, timezone, otherAttributes, otherResources, hosts, qmove, job);
    }
}
