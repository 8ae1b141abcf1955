package org.partita.server.config.command;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.partita.core.attribute.AttributeEdit;
import org.partita.core.attribute.Settings;
import org.partita.core.cluster.AttributeEditor;
import org.partita.core.cluster.ConfigObject;
import org.partita.core.cluster.ObjectKind;
import org.partita.core.cluster.Partition;
import org.partita.core.cluster.Sched;
import org.partita.core.cluster.Server;
import org.partita.core.state.Actor;
import org.partita.core.state.Change;
import org.partita.core.state.ClusterState;
import org.partita.server.partition.command.AutoRouteQueues;
import org.partita.server.partition.command.AutoSchedulerLifecycle;
import org.partita.server.state.AuthenticatedCaller;
import org.partita.server.state.ChangeAction;
import org.partita.server.state.StateCommand;
import org.partita.server.state.Transaction;

/** Creates, changes or deletes one configuration object atomically, and replies with any warnings. */
public record ConfigureObject(
        AuthenticatedCaller caller, Verb verb, ObjectKind kind, String name, List<AttributeEdit> edits)
        implements StateCommand<List<String>> {
    /** The operation to perform on the object. */
    public enum Verb {
        CREATE,
        CHANGE,
        DELETE
    }

    @Override
    public List<String> decide(Transaction transaction) {
        return decideAs(transaction, caller.actor());
    }

    /** Runs with the caller's permissions, but records the changes under the given actor. */
    List<String> decideAs(Transaction transaction, Actor actor) {
        ConfigPermissions permissions =
                new ConfigPermissions(transaction.state(), transaction.serverIdentity(), caller);
        permissions.require(verb, kind);
        List<String> warnings = decide(transaction, ConfigRules.of(kind), permissions, actor);
        AutoSchedulerLifecycle.reconcile(transaction);
        AutoRouteQueues.reconcile(transaction);
        return warnings;
    }

    private <T extends ConfigObject> List<String> decide(
            Transaction transaction, ConfigRules<T> rules, ConfigPermissions permissions, Actor actor) {
        ClusterState state = transaction.state();
        T before = verb == Verb.CREATE
                ? rules.create(transaction, name)
                : rules.cast(ConfigLookup.require(state, kind, name));
        if (verb != Verb.CREATE) {
            permissions.require(verb, before);
        }
        if (verb == Verb.DELETE) {
            List<String> warnings = rules.prepareDelete(transaction, before, actor);
            transaction.change(new Change.RemoveObject(kind, before.name()), ChangeAction.DELETED, actor);
            return warnings;
        }
        AttributeEditor editor = new AttributeEditor(
                state.catalog(), (object, attribute) -> permissions.canSet(verb, object, attribute));
        Map<Boolean, List<AttributeEdit>> byTarget =
                edits.stream().collect(Collectors.partitioningBy(this::targetsDefaultSched));
        T after = rules.withImpliedEdits(rules.cast(editor.apply(before, requireNonNull(byTarget.get(false)))), edits);
        if (verb == Verb.CREATE) {
            permissions.require(verb, after);
        }
        PowerConfigRules.requireCanSetCommands(transaction.serverIdentity(), caller, before, after);
        Sched defaultSched = state.defaultSched();
        ConfigObject editedSched = editor.apply(defaultSched, requireNonNull(byTarget.get(true)));
        List<String> warnings = new ArrayList<>(editor.warnings());
        warnings.addAll(rules.check(transaction, before, after));

        for (String partition : rules.referencedPartitions(after)) {
            if (!partition.equals(Partition.DEFAULT)
                    && state.find(ObjectKind.PARTITION, partition).isEmpty()) {
                transaction.put(new Partition(partition, Settings.NONE), ChangeAction.CREATED, actor);
            }
        }
        if (verb == Verb.CREATE || !after.equals(before)) {
            transaction.put(after, verb == Verb.CREATE ? ChangeAction.CREATED : ChangeAction.CHANGED, actor);
        }
        rules.afterChange(transaction, before, after);
        if (!editedSched.equals(defaultSched)) {
            transaction.put(editedSched, ChangeAction.CHANGED, actor);
        }
        return warnings;
    }

    private boolean targetsDefaultSched(AttributeEdit edit) {
        return kind == ObjectKind.SERVER
                && Stream.of(Server.SCHEDULING, Server.SCHEDULER_ITERATION)
                        .anyMatch(alias -> alias.name().equalsIgnoreCase(edit.name()));
    }
}
