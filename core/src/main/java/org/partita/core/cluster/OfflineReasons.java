package org.partita.core.cluster;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;

/**
 * The reasons that keep a node offline automatically, keyed by the name of the hook that gave each or by
 * {@link #FAILED_STARTS}. Only people set the node's state attribute.
 */
public record OfflineReasons(Map<String, String> reasons) {
    /** The key of the server's own reason. No hook can have this name. */
    public static final String FAILED_STARTS = "failed starts";

    private static final String SEPARATOR = ": ";

    public static OfflineReasons on(Node node) {
        Map<String, String> reasons = new TreeMap<>();
        for (String mark : node.settings().list(Node.OFFLINE_BY)) {
            String[] parts = mark.split(SEPARATOR, 2);
            reasons.put(parts[0], parts[1]);
        }
        return new OfflineReasons(reasons);
    }

    /** Formats all the reasons for the node's comment. */
    public String text() {
        return reasons.entrySet().stream()
                .map(mark -> (mark.getKey().equals(FAILED_STARTS)
                                ? "offlined because several jobs failed to start"
                                : "offlined by hook " + mark.getKey())
                        + SEPARATOR
                        + mark.getValue())
                .collect(Collectors.joining("; "));
    }

    /** Returns the node with one reason replaced, or removed if {@code reason} is null. */
    public static Node set(Node node, String by, @Nullable String reason) {
        Map<String, String> reasons = new TreeMap<>(on(node).reasons());
        reasons.compute(by, (name, earlier) -> reason);
        List<String> marks = reasons.entrySet().stream()
                .map(mark -> mark.getKey() + SEPARATOR + mark.getValue())
                .toList();
        Settings settings = node.settings();
        return node.with(marks.isEmpty() ? settings.without(Node.OFFLINE_BY) : settings.with(Node.OFFLINE_BY, marks));
    }
}
