package org.partita.core.api;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AttributeTextDeserializer;

/**
 * The request body that alters jobs, as qalter does.
 *
 * @param attributes the new values by PBS name; an empty value unsets an optional attribute
 * @param resources the resources to change, as with -l
 */
@ApiSchema(name = "Alteration", description = "The body that changes jobs.")
public record AlterJobsRequest(
        List<String> ids,

        @JsonDeserialize(contentUsing = AttributeTextDeserializer.class) @Nullable
        Map<String, String> attributes,

        @JsonDeserialize(contentUsing = AttributeTextDeserializer.class) @Nullable
        Map<String, String> resources) {
    public AlterJobsRequest {
        ids = List.copyOf(ids);
    }
}
