package org.partita.core.api;

import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;
import org.partita.core.json.AsText;

/**
 * The body that changes jobs.
 *
 * @param attributes by their PBS names; an empty one unsets an attribute that a job need not have
 * @param resources what -l changes
 */
@ApiSchema(name = "Alteration", description = "The body that changes jobs.")
public record Alteration(
        List<String> ids,

        @JsonDeserialize(contentUsing = AsText.class) @Nullable
        Map<String, String> attributes,

        @JsonDeserialize(contentUsing = AsText.class) @Nullable
        Map<String, String> resources) {
    public Alteration {
        ids = List.copyOf(ids);
    }
}
