package org.partita.core.api;

import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The body that ends the server.
 *
 * @param type absent for QUICK
 * @param schedulers whether the schedulers end with it
 */
@ApiSchema(name = "Termination", description = "The body that ends the server.")
public record Termination(@Nullable Type type, boolean schedulers, boolean moms) {

    @ApiSchema(name = "TerminationType", description = "What becomes of running jobs when the server ends.")
    public enum Type {
        /** They run on. */
        QUICK,
        /** The rerunnable ones are requeued, and the others may finish first. */
        DELAY,
        /** The rerunnable ones are requeued, and the others deleted. */
        IMMEDIATE
    }
}
