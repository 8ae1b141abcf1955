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
import org.partita.commands.layout.Status;
import org.partita.core.cluster.Node;
import org.partita.core.resource.BuiltIn;
import org.partita.core.value.Quantity;
import org.partita.core.value.Size;
import org.partita.core.value.Span;

/** Nodes by the host that they are part of. */
final class Hosts {
    private static final JsonNode VARIOUS = TextNode.valueOf("<various>");

    private final Map<String, List<Status>> byHost = new LinkedHashMap<>();
    private final Map<String, Status> byName = new HashMap<>();

    Hosts(List<Status> nodes) {
        for (Status node : nodes) {
            byHost.computeIfAbsent(hostOf(node), host -> new ArrayList<>()).add(node);
            byName.put(node.name(), node);
        }
    }

    static String hostOf(Status node) {
        return node.resource(Node.RESOURCES_AVAILABLE, BuiltIn.HOST).orElse(node.name());
    }

    Collection<List<Status>> all() {
        return byHost.values();
    }

    /** The nodes of a host, else the node of this name, else none. */
    List<Status> host(String name) {
        return find(byHost, name).orElseGet(() -> node(name));
    }

    List<Status> node(String name) {
        return find(byName, name).stream().toList();
    }

    /** As host names do, these match in any letter case. An exact match goes first. */
    private static <T> Optional<T> find(Map<String, T> named, String name) {
        return Optional.ofNullable(named.get(name))
                .or(() -> named.keySet().stream()
                        .filter(name::equalsIgnoreCase)
                        .findFirst()
                        .map(named::get));
    }

    /** The nodes of one host as one: what jobs use up is summed, lists are joined, and what differs is "various". */
    static Status merge(List<Status> nodes) {
        if (nodes.size() == 1) {
            return nodes.get(0);
        }
        // A node reports as assigned exactly the resources that are used up.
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
        return new Status(host);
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
                : TextNode.valueOf(
                        measure(a.asText()).plusCapped(measure(b.asText()), 1).text());
    }

    private static Quantity measure(String text) {
        return text.contains(":") ? Span.parse(text) : Size.parse(text);
    }
}
