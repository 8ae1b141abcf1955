package org.partita.server.config.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.AttributeTable;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.SecretMasker;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.ChangeEntry;

/**
 * One attribute's old and new value, for the permanent audit log of configuration changes. Secrets are masked.
 *
 * @param action that of the change, which is recorded here even if the database refuses the change's event
 * @param attribute null when the object itself is created or deleted
 */
public record AttributeChange(
        ChangeAction action,
        ObjectKind kind,
        String name,
        @Nullable String attribute,
        @Nullable String before,
        @Nullable String after) {

    /** Lists the attributes that a change alters. Pass the state from before the change is applied. */
    public static List<AttributeChange> of(ClusterState state, ChangeEntry entry) {
        Change change = entry.change();
        ChangeAction action = entry.action();
        if (change instanceof Change.PutObject put
                && action != ChangeAction.MEASURED
                && !state.isServerGenerated(put.object())) {
            ConfigObject after = put.object();
            return diff(action, after, state.find(after.kind(), after.name()), Optional.of(after));
        }
        if (change instanceof Change.RemoveObject remove) {
            return state.find(remove.kind(), remove.name())
                    .filter(before -> !state.isServerGenerated(before))
                    .map(before -> diff(action, before, Optional.of(before), Optional.empty()))
                    .orElse(List.of());
        }
        return List.of();
    }

    private static List<AttributeChange> diff(
            ChangeAction action, ConfigObject object, Optional<ConfigObject> before, Optional<ConfigObject> after) {
        List<AttributeChange> found = new ArrayList<>();
        if (before.isEmpty() || after.isEmpty()) {
            found.add(new AttributeChange(action, object.kind(), object.name(), null, null, null));
        }
        Map<String, AttributeText> oldTexts =
                before.map(AttributeChange::attributeTexts).orElse(Map.of());
        Map<String, AttributeText> newTexts =
                after.map(AttributeChange::attributeTexts).orElse(Map.of());
        Stream.concat(oldTexts.keySet().stream(), newTexts.keySet().stream())
                .distinct()
                .forEach(name -> {
                    AttributeText was = oldTexts.get(name);
                    AttributeText is = newTexts.get(name);
                    if (!Objects.equals(was, is)) {
                        found.add(new AttributeChange(
                                action, object.kind(), object.name(), name, masked(was), masked(is)));
                    }
                });
        return found;
    }

    /** Values are compared unmasked, so a changed secret is recorded even if its masked text stays the same. */
    private record AttributeText(String real, String masked) {}

    private static @Nullable String masked(@Nullable AttributeText text) {
        return text == null ? null : text.masked();
    }

    private static Map<String, AttributeText> attributeTexts(ConfigObject object) {
        Map<String, AttributeText> texts = new TreeMap<>();
        Settings masked = SecretMasker.masked(object).settings();
        AttributeTable table = object.kind().table();
        object.settings().values().forEach((name, value) -> {
            if (table.find(name).filter(each -> each.setBy() == Role.SERVER).isEmpty()) {
                texts.put(
                        name,
                        new AttributeText(
                                value.text(),
                                masked.values().getOrDefault(name, value).text()));
            }
        });
        masked.resources()
                .forEach((name, resources) -> resources
                        .values()
                        .forEach((resource, value) ->
                                texts.put(name + "." + resource, new AttributeText(value.text(), value.text()))));
        if (object instanceof Hook hook && hook.program().size() > 0) {
            texts.put(Hook.PROGRAM.name(), new AttributeText(hook.programSummary(), hook.programSummary()));
        }
        return texts;
    }
}
