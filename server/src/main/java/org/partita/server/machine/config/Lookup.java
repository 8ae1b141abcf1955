package org.partita.server.machine.config;

import java.util.Optional;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.Kind;
import org.partita.core.error.Refusal;
import org.partita.core.error.Spelling;
import org.partita.core.state.ClusterState;

/** Finds configured objects by the names that people give. */
public final class Lookup {
    private Lookup() {}

    /** The object, or the refusal for its kind. Built-in resources are found too. */
    public static Configured require(ClusterState state, Kind kind, String name) {
        return find(state, kind, name).orElseThrow(() -> {
            Refusal unknown = Rules.of(kind).unknown(state, name);
            String hint = Spelling.hint(
                    name, state.all(kind).stream().map(Configured::name).toList());
            return hint == null ? unknown : unknown.because(hint);
        });
    }

    private static Optional<Configured> find(ClusterState state, Kind kind, String name) {
        if (kind == Kind.SERVER && name.equals("default")) {
            return Optional.of(state.server());
        }
        if (kind == Kind.RESOURCE) {
            return state.catalog()
                    .find(name)
                    .map(def -> state.find(kind, def.name()).orElse(CustomResource.describing(def)));
        }
        return kind == Kind.NODE ? state.nodeCalled(name).map(Configured.class::cast) : state.find(kind, name);
    }
}
