package org.partita.server.config.command;

import java.util.Optional;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.CustomResource;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.error.SpellingSuggester;
import org.partita.core.state.ClusterState;

/** Finds configuration objects by the names that users give. */
public final class ConfigLookup {
    private ConfigLookup() {}

    /** Returns the object, or throws the not-found refusal for its kind. Built-in resources are found too. */
    public static ConfigObject require(ClusterState state, ObjectKind kind, String name) {
        return find(state, kind, name).orElseThrow(() -> {
            Refusal unknown = notFound(state, kind);
            String hint = SpellingSuggester.didYouMean(
                    name, state.all(kind).stream().map(ConfigObject::name).toList());
            return hint == null ? unknown : unknown.because(hint);
        });
    }

    private static Refusal notFound(ClusterState state, ObjectKind kind) {
        return switch (kind) {
            case SERVER ->
                ErrorCode.BAD_HOST.because("this server is " + state.server().name());
            case RESOURCE -> ErrorCode.UNKNOWN_RESOURCE.refusal();
            case PARTITION -> ErrorCode.UNKNOWN_PARTITION.refusal();
            case SCHED -> ErrorCode.UNKNOWN_SCHED.refusal();
            case QUEUE -> ErrorCode.UNKNOWN_QUEUE.refusal();
            case NODE -> ErrorCode.UNKNOWN_NODE.refusal();
            case ACCESS -> ErrorCode.UNKNOWN_ACCESS_RULE.refusal();
            case HOOK -> ErrorCode.UNKNOWN_HOOK.refusal();
            case BUDGET -> ErrorCode.UNKNOWN_BUDGET.refusal();
        };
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
