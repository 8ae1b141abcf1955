package org.partita.server.hook;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.error.Refusal;
import org.partita.core.hook.HookJobDescription;
import org.partita.core.hook.HookResponse;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Owner;
import org.partita.core.request.ResourceRequestBuilder;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.resource.ResourceCatalog;
import org.partita.core.value.Resources;

/** The attributes, resources and variables of a request, as the hooks so far have left them. */
record HookRequestDraft(
        AttributeTable table,
        ResourceCatalog catalog,
        Map<String, String> attributes,
        Map<String, String> resources,
        @Nullable Map<String, String> variables) {

    /**
     * Converts names and values to their canonical spelling, so that no other spelling can bypass a hook. Refuses
     * unknown names.
     */
    HookRequestDraft normalized() {
        Map<String, String> named = new LinkedHashMap<>();
        attributes.forEach((name, text) -> named.put(attributeName(name), text));
        named.computeIfPresent(JobAttributes.QUEUE.name(), (name, destination) -> {
            String queue = destination.split("@", -1)[0];
            return queue.isEmpty() ? null : queue;
        });
        return new HookRequestDraft(
                table,
                catalog,
                named,
                HookJobDescription.toTextMap(parsedResources().values()),
                variables);
    }

    /** Applies the changes that a hook's response has under the given field. */
    HookRequestDraft withChanges(HookResponse hookResponse, String field) {
        return new HookRequestDraft(
                        table,
                        catalog,
                        hookResponse.applyChanges(field + ".attributes", attributes, this::attributeName),
                        hookResponse.applyChanges(
                                field + ".resources",
                                resources,
                                name -> catalog.require(name, name).name()),
                        variables == null
                                ? null
                                : hookResponse.applyChanges(field + ".variables", variables, name -> name))
                .normalized();
    }

    HookJobDescription describe(@Nullable Owner owner) {
        return new HookJobDescription(
                null,
                owner == null ? null : HookJobDescription.Identity.of(owner),
                attributes,
                resources,
                HookJobDescription.amounts(totals()),
                variables);
    }

    private Resources totals() {
        Resources given = parsedResources();
        if (!given.has(BuiltInResources.SELECT) && !given.has(BuiltInResources.NODES)) {
            return given;
        }
        try {
            return new ResourceRequestBuilder(catalog, Resources.NONE, Resources.NONE)
                    .build(given)
                    .resources();
        } catch (Refusal unlessAHookMendsIt) {
            return given;
        }
    }

    private Resources parsedResources() {
        return ResourceRequestBuilder.parse(resources, catalog);
    }

    private String attributeName(String typed) {
        return table.require(typed).name();
    }
}
