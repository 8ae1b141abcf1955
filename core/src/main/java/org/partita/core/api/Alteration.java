package org.partita.core.api;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The body that changes jobs.
 *
 * @param attributes by their PBS names, as text; an empty one unsets an attribute that a job need not have
 * @param resources what -l changes, as text
 */
public record Alteration(
        List<String> ids,
        @Nullable Map<String, String> attributes,
        @Nullable Map<String, String> resources) {
    public Alteration {
        ids = List.copyOf(ids);
    }
}
