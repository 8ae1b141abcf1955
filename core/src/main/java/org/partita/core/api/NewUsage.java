package org.partita.core.api;

import static java.util.Objects.requireNonNull;

import org.partita.core.json.ApiSchema;

@ApiSchema(name = "NewUsage", description = "The body that sets an entity's fairshare usage.")
public record NewUsage(String entity, Double usage) {
    public NewUsage {
        requireNonNull(entity);
        requireNonNull(usage);
    }
}
