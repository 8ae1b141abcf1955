package org.partita.server.config.command;

import java.util.Set;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Server;
import org.partita.core.error.ErrorCode;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.resource.ResourceDef;
import org.partita.core.value.Resources;
import org.partita.server.job.command.RequestReferenceValidator;

/**
 * Validates the resource defaults of a queue or the server, so that a bad default fails in qmgr and not at each qsub.
 */
final class ResourceDefaultsValidator {
    private ResourceDefaultsValidator() {}

    static void check(ResourceCatalog catalog, Settings settings) {
        Resources jobDefaults = settings.resources(Server.RESOURCES_DEFAULT);
        Resources chunkDefaults = settings.resources(Server.DEFAULT_CHUNK);
        for (String name : chunkDefaults.values().keySet()) {
            if (!catalog.is(name, ResourceDef::isHostLevel)) {
                throw ErrorCode.INVALID_IN_SELECT
                        .about(name)
                        .because("default_chunk takes only resources with the flag h");
            }
        }

        RequestReferenceValidator.check(
                new ResourceRequestBuilder(catalog, jobDefaults, chunkDefaults).build(Resources.NONE), catalog);
    }

    /** Whether a default names a resource within its value, as select=1:ngpus=1 does. */
    static boolean referencesResource(String resource, Resources jobDefaults, ResourceCatalog catalog) {
        Resources naming = jobDefaults.filter(
                Set.of(BuiltInResources.SELECT, BuiltInResources.PLACE, BuiltInResources.PREEMPT_TARGETS)::contains);
        return RequestReferenceValidator.dependsOn(
                new ResourceRequestBuilder(catalog, naming, Resources.NONE).build(Resources.NONE), resource, catalog);
    }
}
