package org.partita.commands.pbsnodes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.partita.commands.layout.ApiObject;
import org.partita.core.cluster.Node;
import org.partita.core.resource.BuiltInResources;
import org.partita.core.value.DurationValue;
import org.partita.core.value.Quantity;
import org.partita.core.value.Size;

/** Groups nodes by the host that they belong to. */
final class NodesByHost {
    private static final JsonNode VARIOUS = TextNode.valueOf("<various>");

    private final Map<String, List<ApiObject>> byHost = new LinkedHashMap<>();
    private final Map<String, ApiObject> byName = new HashMap<>();

    NodesByHost(List<ApiObject> nodes) {
        for (ApiObject node : nodes) {
            byHost.computeIfAbsent(hostOf(node), findHost -> new ArrayList<>()).add(node);
            byName.put(node.name(), node);
        }
    }

    static String hostOf(ApiObject node) {
        return node.resource(Node.RESOURCES_AVAILABLE, BuiltInResources.HOST).orElse(node.name());
    }

    Collection<List<ApiObject>> all() {
        return byHost.values();
    }

    /** Returns the nodes of this host, or else the node of this name, or else an empty list. */
    List<ApiObject> findHost(String name) {
        return find(byHost, name).orElseGet(() -> findNode(name));
    }

    List<ApiObject> findNode(String name) {
        return find(byName, name).stream().toList();
    }

    /** Names match in any letter case, as host names do. An exact match is preferred. */
    private static <T> Optional<T> find(Map<String, T> named, String name) {
        return Optional.ofNullable(named.get(name))
                .or(() -> named.keySet().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .map(named::get));
    }

    /**
     * Merges the nodes of one host into one object. Consumable resources are summed, lists are joined, and other values
     * that differ become "various".
     */
    static ApiObject merge(List<ApiObject> nodes) {
        if (nodes.size() == 1) {
            return nodes.get(0);
        }
        // The resources that a node reports as assigned are exactly the consumable ones.
        Set<String> summed = new HashSet<>();
        nodes.forEach(node -> node.find(Node.RESOURCES_ASSIGNED)
                .ifPresent(used -> used.fieldNames().forEachRemaining(summed::add)));
        ObjectNode host = nodes.get(0).json().deepCopy();
        nodes.stream().skip(1).forEach(node -> mergeInto(host, node.json(), Set.of(), summed));
        host.put("name", hostOf(nodes.get(0)));
        host.put(
                Node.CHANGED_AT.name(),
                nodes.stream()
                        .mapToLong(node -> node.number(Node.CHANGED_AT).orElse(0L))
                        .max()
                        .orElseThrow());
        return new ApiObject(host);
    }

    private static void mergeInto(ObjectNode into, JsonNode from, Set<String> summedHere, Set<String> summed) {
        from.forEachEntry((name, value) -> {
            JsonNode before = into.get(name);
            if (before == null) {
                into.set(name, value.deepCopy());
            } else if (before instanceof ObjectNode resources) {
                mergeInto(resources, value, summed, summed);
            } else if (before instanceof ArrayNode items) {
                value.forEach(items::add);
            } else if (summedHere.contains(name)) {
                into.set(name, sum(before, value));
            } else if (!before.equals(value)) {
                into.set(name, VARIOUS);
            }
        });
    }

    private static JsonNode sum(JsonNode a, JsonNode b) {
        return a.isNumber()
                ? DecimalNode.valueOf(a.decimalValue().add(b.decimalValue()))
                : TextNode.valueOf(parseQuantity(a.asText())
                        .plusSaturating(parseQuantity(b.asText()), 1)
                        .text());
    }

    private static Quantity parseQuantity(String text) {
        return text.contains(":") ? DurationValue.parse(text) : Size.parse(text);
    }
}
