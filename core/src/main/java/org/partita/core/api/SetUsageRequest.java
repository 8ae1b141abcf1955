package org.partita.core.api;

import static java.util.Objects.requireNonNull;

import org.partita.core.json.ApiSchema;

@ApiSchema(name = "NewUsage", description = "The body that sets an entity's fairshare usage.")
public record SetUsageRequest(String entity, Double usage) {
    public SetUsageRequest {
        requireNonNull(entity);
        requireNonNull(usage);
    }
}
