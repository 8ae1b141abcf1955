package org.partita.server.config.command;

import java.util.List;
import java.util.Objects;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.error.ErrorCode;
import org.partita.core.state.Actor;
import org.partita.core.state.ClusterState;
import org.partita.server.state.Transaction;

/**
 * The validation and side effects of creating, changing and deleting one kind of configuration object. Checks throw a
 * {@code Refusal} and change nothing.
 */
interface ConfigRules<T extends ConfigObject> {

    /** Returns a new object with this name and no settings. Refuses a name that is malformed or taken. */
    T create(Transaction transaction, String name);

    /** Takes an object to which these edits have been applied, and adds the further changes that they imply. */
    default T withImpliedEdits(T object, List<AttributeEdit> edits) {
        return object;
    }

    /** Validates the object as it would be after the change, and returns warnings about it. */
    List<String> check(Transaction transaction, T before, T after);

    /** Refuses the deletion, or removes what refers to the object. Returns warnings. */
    default List<String> prepareDelete(Transaction transaction, T object, Actor actor) {
        return List.of();
    }

    /** Makes the changes that follow from a validated change. It must not refuse. */
    default void afterChange(Transaction transaction, T before, T after) {}

    /** Returns the partitions that the object names. Those that do not exist are created with it. */
    default List<String> referencedPartitions(T object) {
        return List.of();
    }

    /** Takes an object of the kind that these rules are for. */
    @SuppressWarnings("unchecked")
    default T cast(ConfigObject object) {
        return (T) object;
    }

    static ConfigRules<?> of(ObjectKind kind) {
        return switch (kind) {
            case SERVER -> new ServerConfigRules();
            case RESOURCE -> new ResourceConfigRules();
            case PARTITION -> new PartitionConfigRules();
            case SCHED -> new SchedConfigRules();
            case QUEUE -> new QueueConfigRules();
            case NODE -> new NodeConfigRules();
            case ACCESS -> new AccessConfigRules();
            case HOOK -> new HookConfigRules();
            case BUDGET -> new BudgetConfigRules();
        };
    }

    static void requireValidUnusedName(ClusterState state, ObjectKind kind, String name) {
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw ErrorCode.BAD_VALUE.because("its name may be up to 64 letters, digits and _.-");
        }
        if (state.find(kind, name).isPresent()) {
            throw ErrorCode.DUPLICATE.refusal();
        }
    }

    static boolean hasChanged(Attribute<?> attribute, ConfigObject before, ConfigObject after) {
        return !Objects.equals(
                before.settings().value(attribute), after.settings().value(attribute));
    }
}
