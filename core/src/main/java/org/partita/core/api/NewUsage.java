package org.partita.core.api;

import static java.util.Objects.requireNonNull;

/** The body that sets an entity's fairshare usage. */
public record NewUsage(String entity, Double usage) {
    public NewUsage {
        requireNonNull(entity);
        requireNonNull(usage);
    }
}
