package org.partita.server.machine.config;

import java.util.Set;
import org.partita.core.error.ErrorCode;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Resources;
import org.partita.server.machine.job.NamedResources;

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

        NamedResources.check(new Requests(catalog, jobDefaults, chunkDefaults).build(Resources.NONE), catalog);
    }

    /** Whether a default names a resource within its value, as select=1:ngpus=1 does. */
    static boolean name(String resource, Resources jobDefaults, Catalog catalog) {
        Resources naming = jobDefaults.only(Set.of(BuiltIn.SELECT, BuiltIn.PLACE, BuiltIn.PREEMPT_TARGETS)::contains);
        return NamedResources.dependsOn(
                new Requests(catalog, naming, Resources.NONE).build(Resources.NONE), resource, catalog);
    }
}
