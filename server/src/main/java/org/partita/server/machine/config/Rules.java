package org.partita.server.machine.config;

import java.util.List;
import java.util.Objects;
import org.partita.core.attribute.Attribute;
import org.partita.core.attribute.Edit;
import org.partita.core.cluster.Configured;
import org.partita.core.cluster.Kind;
import org.partita.core.error.ErrorCode;
import org.partita.core.error.Refusal;
import org.partita.core.state.ClusterState;
import org.partita.server.machine.Step;

/** What is particular to one kind of configured object. Checks throw a Refusal and change nothing. */
interface Rules<T extends Configured> {
    Class<T> type();

    /** An object with this name and no settings. Refuses a name that is malformed or taken. */
    T create(Step step, String name);

    Refusal unknown(ClusterState state, String name);

    /** Adds what these edits imply to an object that has had them. */
    default T edited(T object, List<Edit> edits) {
        return object;
    }

    /** Checks an object as it would be, and returns warnings about it. */
    List<String> check(Step step, T before, T after);

    /** Refuses to let the object go, or lets go of it elsewhere. Returns warnings. */
    List<String> prepareDelete(Step step, T object, String actor);

    /** Makes the changes that follow from one that has passed its checks. It may not refuse. */
    default void follow(Step step, T before, T after) {}

    /** The partitions that the object names, which come into being with it. */
    default List<String> partitions(T object) {
        return List.of();
    }

    static Rules<?> of(Kind kind) {
        return switch (kind) {
            case SERVER -> new ServerRules();
            case RESOURCE -> new ResourceRules();
            case PARTITION -> new PartitionRules();
            case SCHED -> new SchedRules();
            case QUEUE -> new QueueRules();
            case NODE -> new NodeRules();
            case ACCESS -> new AccessRules();
            case HOOK -> new HookRules();
            case BUDGET -> new BudgetRules();
        };
    }

    static void requireFreeName(ClusterState state, Kind kind, String name) {
        if (!name.matches("\\w[\\w.-]{0,63}")) {
            throw ErrorCode.BAD_VALUE.because("its name may be up to 64 letters, digits and _.-");
        }
        if (state.find(kind, name).isPresent()) {
            throw ErrorCode.DUPLICATE.refusal();
        }
    }

    static boolean changed(Attribute<?> attribute, Configured before, Configured after) {
        return !Objects.equals(
                before.settings().value(attribute), after.settings().value(attribute));
    }
}
