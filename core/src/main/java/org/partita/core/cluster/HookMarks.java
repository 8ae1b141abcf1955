package org.partita.core.cluster;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Settings;
import org.partita.core.value.TextList;

/** Why hooks keep a node offline, by the name of each. The node's state attribute is left to people. */
public record HookMarks(Map<String, String> reasons) {
    private static final String SEPARATOR = ": ";

    public static HookMarks on(Node node) {
        Map<String, String> reasons = new TreeMap<>();
        for (String mark : node.settings().list(Node.OFFLINE_BY)) {
            String[] parts = mark.split(SEPARATOR, 2);
            reasons.put(parts[0], parts[1]);
        }
        return new HookMarks(reasons);
    }

    /** The node with one hook's mark replaced or, without a reason, taken off. */
    public static Node set(Node node, String hook, @Nullable String reason) {
        Map<String, String> reasons = new TreeMap<>(on(node).reasons());
        reasons.compute(hook, (name, earlier) -> reason);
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
