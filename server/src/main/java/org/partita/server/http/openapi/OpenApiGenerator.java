package org.partita.server.http.openapi;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.partita.core.api.Api;
import org.partita.core.api.ProblemDetails;
import org.partita.core.home.Version;
import org.partita.core.json.Json;
import org.partita.server.http.ResponseContent;
import org.partita.server.http.RestExchange;
import org.partita.server.http.RestParameter;
import org.partita.server.http.RestRoute;
import org.partita.server.http.RestRouteRegistry;

/** Generates the OpenAPI document from the routes' declarations. */
final class OpenApiGenerator {
    private static final Pattern PATH_PARAMETER = Pattern.compile(":(\\w+)");

    private final RecordJsonSchemas records = new RecordJsonSchemas();
    private final Map<String, ObjectNode> tables = new TreeMap<>();

    ObjectNode document(List<RestRouteRegistry.Registration> routes) {
        ObjectNode document = Json.MAPPER.createObjectNode().put("openapi", "3.1.0");
        document.putObject("info").put("title", "Partita").put("version", Version.PARTITA);
        document.putArray("security").addObject().putArray("token");
        ObjectNode paths = document.putObject("paths");
        for (RestRouteRegistry.Registration registration : routes) {
            RestRoute route = registration.route();
            ObjectNode operation = operation(route);
            if (registration.isPublic()) {
                operation.putArray("security");
            }
            paths.withObjectProperty(PATH_PARAMETER.matcher(route.path()).replaceAll("{$1}"))
                    .set(route.method().name().toLowerCase(Locale.ROOT), operation);
        }
        ObjectNode components = document.putObject("components");
        components.withObject("/securitySchemes/token").put("type", "http").put("scheme", "bearer");
        ObjectNode problem = components.withObject("/responses/Problem");
        problem.put("description", "A refusal, with PBS's error number");
        putContent(problem, "application/problem+json", records.reference(ProblemDetails.class));
        ObjectNode schemas = records.definitions();
        tables.forEach((name, schema) -> {
            if (schemas.replace(name, schema) != null) {
                throw new IllegalStateException("two schemas are called " + name);
            }
        });
        components.set("schemas", schemas);
        return document;
    }

    private ObjectNode operation(RestRoute route) {
        ObjectNode operation =
                Json.MAPPER.createObjectNode().put("operationId", route.name()).put("summary", route.summary());
        operation.putArray("tags").add(route.path().replaceFirst("^(" + Api.ROOT + ")?/([\\w-]+).*", "$2"));
        ArrayNode parameters = operation.putArray("parameters");
        for (Matcher found = PATH_PARAMETER.matcher(route.path()); found.find(); ) {
            addParameter(parameters, found.group(1), "path", true).set("schema", AttributeJsonSchemas.of("string"));
        }
        for (RestParameter<?> parameter : route.parameters()) {
            String in = parameter.isHeader() ? "header" : "query";
            addParameter(parameters, parameter.name(), in, parameter.isRequired())
                    .put("description", AttributeJsonSchemas.describe(parameter.help(), parameter.type()))
                    .set("schema", AttributeJsonSchemas.of(parameter.type()));
        }
        if (route.body() != null) {
            ObjectNode body = operation.putObject("requestBody").put("required", true);
            putContent(body, RestExchange.JSON, records.reference(route.body()));
        }
        ObjectNode responses = operation.putObject("responses");
        describeResponse(
                responses.putObject(Integer.toString(route.status())).put("description", "Success"), route.response());
        responses.putObject("default").put("$ref", "#/components/responses/Problem");
        return operation;
    }

    private void describeResponse(ObjectNode response, ResponseContent answer) {
        if (answer instanceof ResponseContent.Typed typed) {
            putContent(
                    response,
                    RestExchange.JSON,
                    typed.type() == Object.class ? AttributeJsonSchemas.of("object") : records.reference(typed.type()));
        } else if (answer instanceof ResponseContent.Attributes attributes) {
            putContent(response, RestExchange.JSON, reference(attributes));
        } else if (answer instanceof ResponseContent.Listing listing) {
            ObjectNode schema = Json.MAPPER.createObjectNode();
            ObjectNode items = AttributeJsonSchemas.of("object");
            items.putArray("required").add(listing.field());
            items.putObject("properties")
                    .set(listing.field(), AttributeJsonSchemas.arrayOf(reference(listing.items())));
            schema.putArray("allOf").add(records.reference(listing.frame())).add(items);
            putContent(response, RestExchange.JSON, schema);
        } else if (answer instanceof ResponseContent.Events events) {
            response.put("description", "Server-sent events. The schema is that of each one's data");
            putContent(response, "text/event-stream", records.reference(events.type()));
        } else {
            putContent(response, "text/plain", AttributeJsonSchemas.of("string"));
        }
    }

    private ObjectNode reference(ResponseContent.Attributes attributes) {
        tables.computeIfAbsent(attributes.name(), name -> AttributeJsonSchemas.of(attributes));
        return Json.MAPPER.createObjectNode().put("$ref", "#/components/schemas/" + attributes.name());
    }

    private static ObjectNode addParameter(ArrayNode parameters, String name, String in, boolean required) {
        return parameters.addObject().put("name", name).put("in", in).put("required", required);
    }

    private static void putContent(ObjectNode holder, String mediaType, ObjectNode schema) {
        holder.putObject("content").putObject(mediaType).set("schema", schema);
    }
}
