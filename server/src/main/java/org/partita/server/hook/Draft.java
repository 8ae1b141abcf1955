package org.partita.server.hook;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.error.Refusal;
import org.partita.core.hook.Answer;
import org.partita.core.hook.Description;
import org.partita.core.job.JobAttributes;
import org.partita.core.job.Owner;
import org.partita.core.request.Requests;
import org.partita.core.resource.BuiltIn;
import org.partita.core.resource.Catalog;
import org.partita.core.value.Resources;

/** The attributes, resources and variables of a request, as the hooks so far have left them. */
record Draft(
        AttributeTable table,
        Catalog catalog,
        Map<String, String> attributes,
        Map<String, String> resources,
        @Nullable Map<String, String> variables) {

    /** Spells each thing in one way, so that no other spelling gets past a hook. Refuses unknown names. */
    Draft tidied() {
        Map<String, String> named = new LinkedHashMap<>();
        attributes.forEach((name, text) -> named.put(attributeName(name), text));
        named.computeIfPresent(JobAttributes.QUEUE.name(), (name, destination) -> {
            String queue = destination.split("@", -1)[0];
            return queue.isEmpty() ? null : queue;
        });
        return new Draft(table, catalog, named, Description.texts(given().values()), variables);
    }

    /** Takes the changes under one field of an answer. */
    Draft changed(Answer answer, String field) {
        return new Draft(
                        table,
                        catalog,
                        answer.apply(field + ".attributes", attributes, this::attributeName),
                        answer.apply(
                                field + ".resources",
                                resources,
                                name -> catalog.require(name, name).name()),
                        variables == null ? null : answer.apply(field + ".variables", variables, name -> name))
                .tidied();
    }

    Description describe(@Nullable Owner owner) {
        return new Description(
                null,
                owner == null ? null : Description.Person.of(owner),
                attributes,
                resources,
                Description.amounts(totals()),
                variables);
    }

    private Resources totals() {
        Resources given = given();
        if (!given.has(BuiltIn.SELECT) && !given.has(BuiltIn.NODES)) {
            return given;
        }
        try {
            return new Requests(catalog, Resources.NONE, Resources.NONE)
                    .build(given)
                    .resources();
        } catch (Refusal unlessAHookMendsIt) {
            return given;
        }
    }

    private Resources given() {
        return Requests.parse(resources, catalog);
    }

    private String attributeName(String typed) {
        return table.require(typed).name();
    }
}
