package org.partita.server.rest.openapi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.partita.core.api.Api;
import org.partita.core.api.Problem;
import org.partita.core.home.Version;
import org.partita.core.json.Json;
import org.partita.server.rest.http.Content;
import org.partita.server.rest.http.Exchange;
import org.partita.server.rest.http.Parameter;
import org.partita.server.rest.http.Route;
import org.partita.server.rest.http.Routes;

/** Makes the document. */
final class OpenApi {
    private static final Pattern PATH_PARAMETER = Pattern.compile(":(\\w+)");

    private final RecordSchemas records = new RecordSchemas();
    private final Map<String, ObjectNode> tables = new TreeMap<>();

    ObjectNode document(List<Routes.Served> routes) {
        ObjectNode document = Json.MAPPER.createObjectNode().put("openapi", "3.1.0");
        document.putObject("info").put("title", "Partita").put("version", Version.PARTITA);
        document.putArray("security").addObject().putArray("token");
        ObjectNode paths = document.putObject("paths");
        for (Routes.Served served : routes) {
            Route route = served.route();
            ObjectNode operation = operation(route);
            if (served.isOpen()) {
                operation.putArray("security");
            }
            paths.withObjectProperty(PATH_PARAMETER.matcher(route.path()).replaceAll("{$1}"))
                    .set(route.method().name().toLowerCase(Locale.ROOT), operation);
        }
        ObjectNode components = document.putObject("components");
        components
                .putObject("securitySchemes")
                .putObject("token")
                .put("type", "http")
                .put("scheme", "bearer");
        content(
                components
                        .putObject("responses")
                        .putObject("Problem")
                        .put("description", "A refusal, with PBS's error number"),
                "application/problem+json",
                records.reference(Problem.class));
        ObjectNode schemas = records.definitions();
        tables.forEach((name, schema) -> {
            if (schemas.replace(name, schema) != null) {
                throw new IllegalStateException("two schemas are called " + name);
            }
        });
        components.set("schemas", schemas);
        return document;
    }

    private ObjectNode operation(Route route) {
        ObjectNode operation =
                Json.MAPPER.createObjectNode().put("operationId", route.name()).put("summary", route.summary());
        operation.putArray("tags").add(route.path().replaceFirst("^(" + Api.ROOT + ")?/([\\w-]+).*", "$2"));
        ArrayNode parameters = operation.putArray("parameters");
        PATH_PARAMETER
                .matcher(route.path())
                .results()
                .forEach(found -> parameters
                        .addObject()
                        .put("name", found.group(1))
                        .put("in", "path")
                        .put("required", true)
                        .set("schema", Shapes.of("string")));
        for (Parameter<?> parameter : route.parameters()) {
            parameters
                    .addObject()
                    .put("name", parameter.name())
                    .put("in", parameter.isHeader() ? "header" : "query")
                    .put("required", parameter.isRequired())
                    .put("description", Shapes.describe(parameter.help(), parameter.type()))
                    .set("schema", Shapes.of(parameter.type()));
        }
        if (route.body() != null) {
            content(
                    operation.putObject("requestBody").put("required", true),
                    Exchange.JSON,
                    records.reference(route.body()));
        }
        ObjectNode responses = operation.putObject("responses");
        answer(responses.putObject(Integer.toString(route.status())).put("description", "Success"), route.answer());
        responses.putObject("default").put("$ref", "#/components/responses/Problem");
        return operation;
    }

    private void answer(ObjectNode response, Content answer) {
        if (answer instanceof Content.Typed typed) {
            content(
                    response,
                    Exchange.JSON,
                    typed.type() == Object.class ? Shapes.of("object") : records.reference(typed.type()));
        } else if (answer instanceof Content.Attributes attributes) {
            content(response, Exchange.JSON, reference(attributes));
        } else if (answer instanceof Content.Listing listing) {
            ObjectNode schema = Json.MAPPER.createObjectNode();
            ObjectNode items = Shapes.of("object");
            items.putArray("required").add(listing.field());
            items.putObject("properties").set(listing.field(), Shapes.arrayOf(reference(listing.items())));
            schema.putArray("allOf").add(records.reference(listing.frame())).add(items);
            content(response, Exchange.JSON, schema);
        } else if (answer instanceof Content.Events events) {
            content(
                    response.put("description", "Server-sent events. The schema is that of each one's data"),
                    "text/event-stream",
                    records.reference(events.type()));
        } else {
            content(response, "text/plain", Shapes.of("string"));
        }
    }

    private ObjectNode reference(Content.Attributes attributes) {
        tables.computeIfAbsent(attributes.name(), name -> Shapes.of(attributes));
        return Json.MAPPER.createObjectNode().put("$ref", "#/components/schemas/" + attributes.name());
    }

    private static void content(ObjectNode holder, String mediaType, ObjectNode schema) {
        holder.putObject("content").putObject(mediaType).set("schema", schema);
    }
}
