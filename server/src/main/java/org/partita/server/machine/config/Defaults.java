package org.partita.server.machine.config;

import org.partita.core.error.ErrorCode;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Resources;

/** Checks of the defaults that a queue or the server gives to jobs, so that a bad one fails here and not at each qsub. */
final class Defaults {
    private Defaults() {}

    static void check(Catalog catalog, Resources jobDefaults, Resources chunkDefaults) {
        for (String name : chunkDefaults.values().keySet()) {
            if (!catalog.is(name, ResourceDef::isHostLevel)) {
                throw ErrorCode.INVALID_IN_SELECT
                        .about(name)
                        .because("default_chunk takes only resources with the flag h");
            }
        }
        if (jobDefaults.has(BuiltIn.NODES)) {
            throw ErrorCode.BAD_VALUE.because("give a default select instead of a default nodes");
        }
        new Requests(catalog, jobDefaults, chunkDefaults).build(Resources.NONE);
    }
}
