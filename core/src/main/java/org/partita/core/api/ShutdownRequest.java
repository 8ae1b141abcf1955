package org.partita.core.api;

import org.jspecify.annotations.Nullable;
import org.partita.core.json.ApiSchema;

/**
 * The request body that shuts the server down, as qterm does.
 *
 * @param type the default is QUICK
 * @param schedulers whether the schedulers shut down too
 */
@ApiSchema(name = "Termination", description = "The body that ends the server.")
public record ShutdownRequest(@Nullable Type type, boolean schedulers, boolean moms) {

    @ApiSchema(name = "TerminationType", description = "What becomes of running jobs when the server ends.")
    public enum Type {
        /** Running jobs keep running. */
        QUICK,
        /** Rerunnable jobs are requeued, and the others may finish first. */
        DELAY,
        /** Rerunnable jobs are requeued, and the others are deleted. */
        IMMEDIATE
    }
}
