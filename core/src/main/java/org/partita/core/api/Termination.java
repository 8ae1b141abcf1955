package org.partita.core.api;

import org.jspecify.annotations.Nullable;

/**
 * The body that ends the server.
 *
 * @param type absent for QUICK
 * @param schedulers whether the schedulers end with it
 */
public record Termination(@Nullable Type type, boolean schedulers, boolean moms) {

    /** What becomes of running jobs. */
    public enum Type {
        /** They run on. */
        QUICK,
        /** The rerunnable ones are requeued, and the others may finish first. */
        DELAY,
        /** The rerunnable ones are requeued, and the others deleted. */
        IMMEDIATE
    }
}
