package org.partita.server.config.command;

import java.util.Optional;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.Refusal;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.state.ClusterState;

/** Finds configuration objects by the names that users give. */
public final class ConfigLookup {
    private ConfigLookup() {}

    /** Returns the object, or throws the not-found refusal for its kind. Built-in resources are found too. */
    public static ConfigObject require(ClusterState state, ObjectKind kind, String name) {
        return find(state, kind, name).orElseThrow(() -> {
            Refusal unknown = ConfigRules.of(kind).notFoundRefusal(state, name);
            String hint = SpellingSuggester.didYouMean(
                    name, state.all(kind).stream().map(ConfigObject::name).toList());
            return hint == null ? unknown : unknown.because(hint);
        });
    }

    private static Optional<ConfigObject> find(ClusterState state, ObjectKind kind, String name) {
        if (kind == ObjectKind.SERVER && name.equals("default")) {
            return Optional.of(state.server());
        }
        if (kind == ObjectKind.RESOURCE) {
            return state.catalog()
                    .find(name)
                    .map(def -> state.find(kind, def.name()).orElse(CustomResource.fromBuiltIn(def)));
        }
        return kind == ObjectKind.NODE
                ? state.nodeIgnoringCase(name).map(ConfigObject.class::cast)
                : state.find(kind, name);
    }
}
