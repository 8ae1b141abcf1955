package org.partita.server.machine;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.partita.core.attribute.Role;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Hook;
import org.partita.core.cluster.Kind;
import org.partita.core.cluster.Secrets;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;

/**
 * What a change does to one attribute, for the record that is kept for good. Secrets are masked.
 *
 * @param attribute absent for the making or deleting of the object itself
 */
public record Amendment(
        Kind kind,
        String name,
        @Nullable String attribute,
        @Nullable String before,
        @Nullable String after) {

    /** Takes the state that the change has yet to be applied to. */
    static List<Amendment> of(ClusterState state, Change change, Action action) {
        if (change instanceof Change.Put put && action != Action.MEASURED && !state.isServersOwn(put.object())) {
            Configured after = put.object();
            return between(after, state.find(after.kind(), after.name()), Optional.of(after));
        }
        if (change instanceof Change.Remove remove) {
            return state.find(remove.kind(), remove.name())
                    .filter(before -> !state.isServersOwn(before))
                    .map(before -> between(before, Optional.of(before), Optional.empty()))
                    .orElse(List.of());
        }
        return List.of();
    }

    private static List<Amendment> between(Configured object, Optional<Configured> before, Optional<Configured> after) {
        List<Amendment> found = new ArrayList<>();
        if (before.isEmpty() || after.isEmpty()) {
            found.add(new Amendment(object.kind(), object.name(), null, null, null));
        }
        Map<String, Text> was = before.map(Amendment::texts).orElse(Map.of());
        Map<String, Text> is = after.map(Amendment::texts).orElse(Map.of());
        Stream.concat(was.keySet().stream(), is.keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(was.get(name), is.get(name)))
                .forEach(name -> found.add(
                        new Amendment(object.kind(), object.name(), name, shown(was.get(name)), shown(is.get(name)))));
        return found;
    }

    /** A secret that changes is recorded, though both of its masks may read the same. */
    private record Text(String real, String shown) {}

    private static @Nullable String shown(@Nullable Text text) {
        return text == null ? null : text.shown();
    }

    private static Map<String, Text> texts(Configured object) {
        Map<String, Text> texts = new TreeMap<>();
        Settings masked = Secrets.masked(object).settings();
        object.settings().values().forEach((name, value) -> {
            if (object.kind()
                    .table()
                    .find(name)
                    .filter(each -> each.setBy() == Role.SERVER)
                    .isEmpty()) {
                texts.put(
                        name,
                        new Text(
                                value.text(),
                                masked.values().getOrDefault(name, value).text()));
            }
        });
        masked.resources()
                .forEach((name, resources) -> resources
                        .values()
                        .forEach((resource, value) ->
                                texts.put(name + "." + resource, new Text(value.text(), value.text()))));
        if (object instanceof Hook hook && hook.program().size() > 0) {
            texts.put(Hook.PROGRAM.name(), new Text(hook.programSummary(), hook.programSummary()));
        }
        return texts;
    }
}
