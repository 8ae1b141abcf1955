package org.partita.core.cluster;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.value.TextList;

/** Why a node is kept offline, by the name of each hook that says so or by {@link #FAILED_STARTS}. The node's state attribute is left to people. */
public record OfflineMarks(Map<String, String> reasons) {
    /** The server's own mark. No hook can have this name. */
    public static final String FAILED_STARTS = "failed starts";

    private static final String SEPARATOR = ": ";

    public static OfflineMarks on(Node node) {
        Map<String, String> reasons = new TreeMap<>();
        for (String mark : node.settings().list(Node.OFFLINE_BY)) {
            String[] parts = mark.split(SEPARATOR, 2);
            reasons.put(parts[0], parts[1]);
        }
        return new OfflineMarks(reasons);
    }

    /** All of them, as the node's comment shows them. */
    public String text() {
        return reasons.entrySet().stream()
                .map(mark -> (mark.getKey().equals(FAILED_STARTS)
                                ? "offlined because several jobs failed to start"
                                : "offlined by hook " + mark.getKey())
                        + SEPARATOR
                        + mark.getValue())
                .collect(Collectors.joining("; "));
    }

    /** The node with one mark replaced or, without a reason, taken off. */
    public static Node set(Node node, String by, @Nullable String reason) {
        Map<String, String> reasons = new TreeMap<>(on(node).reasons());
        reasons.compute(by, (name, earlier) -> reason);
        List<String> marks = reasons.entrySet().stream()
                .map(mark -> mark.getKey() + SEPARATOR + mark.getValue())
                .toList();
        Settings settings = node.settings();
        return node.with(
                marks.isEmpty()
                        ? settings.without(Node.OFFLINE_BY)
                        : settings.with(Node.OFFLINE_BY, new TextList(marks)));
    }
}
